package dev.freshet.sql.bind;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.sql.syntax.Term;
import dev.freshet.sql.syntax.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Binds calls, by the kind of function that they name. */
record CallBinder(TermBinder terms) {
    private static final Set<String> CLOCKS = Set.of("now", "transaction_timestamp", "statement_timestamp");
    private static final Set<String> VOLATILE = Set.of("""
        array_sample array_shuffle clock_timestamp currval gen_random_uuid lastval nextval pg_sleep random
        random_normal setseed setval timeofday txid_current uuid_generate_v4 uuidv4 uuidv7""".split("\\s"));
    /** The types whose names, called with one value, are casts. */
    private static final Map<String, Type> CASTS = Map.of(
            "date",
            Type.DATE,
            "timestamptz",
            Type.TIMESTAMPTZ,
            "text",
            Type.TEXT,
            "bool",
            Type.BOOLEAN,
            "int2",
            Type.SMALLINT,
            "int4",
            Type.INTEGER,
            "int8",
            Type.BIGINT,
            "float4",
            Type.REAL,
            "float8",
            Type.DOUBLE,
            "uuid",
            Type.UUID);

    Expression bind(Term.Call call) {
        String name = call.name();
        Window over = call.modifiers().over();
        if (over != null) {
            return new WindowBinder(call, over, terms).bind();
        }
        if (AggregateFunction.named(name).isPresent()) {
            return aggregate(call);
        }
        if (WindowBinder.function(name).isPresent()) {
            throw call.modifiers().withinGroup()
                    ? Problems.unsupported(call.position(), name + " WITHIN GROUP")
                    : Problems.invalid(call.position(), "window function " + name + " requires an OVER clause");
        }
        if (!TableFunctions.exists(name)) {
            return scalar(call);
        }
        Deferred deferred = terms.clause().require(Clause.Feature.SETS, call.position());
        TableCall function = table(call);
        if (function.columns().size() > 1) {
            throw Problems.unsupported(call.position(), name + " in the select list")
                    .withHint("It gives several columns. Call it in FROM.");
        }
        return deferred.add(new Deferred.SetUse(function), call.position());
    }

    TableCall table(Term.Call call) {
        refuseModifiers(call);
        return Problems.locating(
                call.position(), () -> Typing.tableCall(call.name(), terms.operands(call.arguments())));
    }

    Expression grouping(Term.Grouping grouping) {
        Deferred deferred = terms.clause().require(Clause.Feature.GROUPING, grouping.position());
        if (grouping.keys().size() >= Integer.SIZE) {
            throw Problems.invalid(grouping.position(), "GROUPING must have fewer than 32 arguments");
        }
        return deferred.add(
                new Deferred.GroupingUse(
                        grouping.keys().stream().map(terms::value).toList()),
                grouping.position());
    }

    Expression clock(String name, Type type, int position) {
        terms.context().readClock(name, terms.clause(), position);
        return Typing.cast(Operand.of(new Expression.Now()), type);
    }

    private Expression aggregate(Term.Call call) {
        Environment environment = terms.environment();
        Runnable forgetCaptures = environment.closure().checkpoint();
        int mentions = environment.closure().mentions();
        AggregateUse use = AggregateUse.bind(call, terms.in(Clause.perRow("the argument of an aggregate")), terms);
        TermBinder outer = environment.outer();
        if (outer != null && environment.closure().mentions() != mentions && use.belongsFurtherOut()) {
            forgetCaptures.run();
            return environment
                    .closure()
                    .capture(outer.value(call), outer.environment().closure());
        }
        return terms.clause()
                .require(Clause.Feature.AGGREGATES, call.position())
                .add(use, call.position());
    }

    private Expression scalar(Term.Call call) {
        String name = call.name();
        refuseModifiers(call);
        if (VOLATILE.contains(name)) {
            throw Problems.unsupported(call.position(), "the volatile function " + name)
                    .withHint("An answer depends only on the data and the time of the read.");
        }
        if (call.arguments().isEmpty()) {
            return CLOCKS.contains(name)
                    ? clock(name + "()", Type.TIMESTAMPTZ, call.position())
                    : Typing.call(name, List.of());
        }
        RowValues rows =
                new RowValues(name.equals("coalesce") ? terms.in(terms.clause().conditional("COALESCE")) : terms);
        List<Operand> arguments = rows.arguments(call);
        Operand first = arguments.get(0);
        Type target = CASTS.get(name);
        if (arguments.size() == 1 && target != null) {
            return Typing.cast(first, target);
        }
        if (arguments.size() == 1 && name.equals("age")) {
            Expression today = clock("age() of one value", Type.DATE, call.position());
            Type type = first.type().filter(own -> own.kind() == Kind.TIMESTAMP).isPresent()
                    ? Type.TIMESTAMP
                    : Type.TIMESTAMPTZ;
            return Typing.call(name, List.of(Operand.of(Typing.cast(Operand.of(today), type)), first));
        }
        return switch (name) {
            case "coalesce" -> Typing.coalesce(arguments);
            case "greatest", "least" -> Typing.extreme(name.equals("greatest"), arguments);
            case "nullif" ->
                arguments.size() == 2 ? Typing.nullIf(first, arguments.get(1)) : Typing.call(name, arguments);
            case "row_to_json" ->
                Typing.call(first.type().equals(Optional.of(Type.JSON)) ? "to_json" : name, arguments);
            default -> Typing.call(name, arguments);
        };
    }

    private static String modifierName(Term.Modifiers modifiers) {
        if (modifiers.order().isEmpty()) {
            return modifiers.distinct() ? "DISTINCT" : "FILTER";
        }
        return modifiers.withinGroup() ? "WITHIN GROUP" : "ORDER BY";
    }

    private static void refuseModifiers(Term.Call call) {
        Term.Modifiers modifiers = call.modifiers();
        if (!modifiers.equals(Term.Modifiers.NONE)) {
            String what = modifiers.star() ? call.name() + "(*)" : modifierName(modifiers);
            throw Problems.invalid(
                    call.position(), what + " specified, but " + call.name() + " is not an aggregate function");
        }
    }
}
