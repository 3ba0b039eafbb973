package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.syntax.FromItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Turns one statement's names into plans, and an alias into a plan over its members.
 *
 * <p>A view joins the rows of {@code FOR HISTORY} to their moving boundary. A read has it as one more parameter, which is
 * computed first, so that the members are read like any filtered relation.
 */
final class Expander {
    private static final int MAX_MEMBERS = 1_000;
    private static final String MEMBER = HiddenColumn.MEMBER.field().name();

    /** A plan, and over its rows the value of each column that can be named. */
    record Expanded(Plan plan, Map<String, Expression> values) {
        static Expanded of(Plan plan, List<Field> fields) {
            Map<String, Expression> values = new HashMap<>();
            Scope.entries(fields).forEach(entry -> values.putIfAbsent(entry.name(), entry.value()));
            return new Expanded(plan, values);
        }

        Expression value(String column) {
            return Objects.requireNonNull(values.get(column));
        }
    }

    private final Names names;
    private final Lookahead lookahead;
    private final boolean maintained;
    private final Map<QualifiedName, View.Binding> bindings = new LinkedHashMap<>();
    private final Map<Long, Table> tables = new LinkedHashMap<>();
    private final Set<QualifiedName> written = new LinkedHashSet<>();
    private final Set<Long> required = new HashSet<>();
    private final Map<Long, List<Expression>> guarantees = new HashMap<>();
    private final List<Plan> boundaries = new ArrayList<>();
    private boolean skipsMembers;
    private int members;

    Expander(Names names, Lookahead lookahead, boolean maintained) {
        this.names = names;
        this.lookahead = lookahead;
        this.maintained = maintained;
    }

    List<Table> tables() {
        return List.copyOf(tables.values());
    }

    Resolution finish(int parameters) {
        if (!boundaries.isEmpty()) {
            lookahead.noteParameters(parameters);
        }
        return new Resolution(List.copyOf(written), List.copyOf(bindings.values()), required, guarantees, boundaries);
    }

    /** The rows of a relation or an alias in FROM. */
    Rows rows(FromItem.Named item, Table table) {
        written.add(table.name());
        skipsMembers = false;
        Expanded expanded = expand(table, lookahead.named(item), false);
        List<Scope.Entry> entries = new ArrayList<>();
        for (Field field : table.nameable()) {
            String name = field.name();
            boolean hidden = entries.size() >= table.columns().size();
            boolean matters = hidden ? name.equals(MEMBER) : skipsMembers;
            entries.add(new Scope.Entry(
                    name, expanded.value(name), hidden, matters ? () -> lookahead.noteNamed(item, name) : null));
        }
        Scope.Range range = new Scope.Range(
                table.name().schema(),
                table.name().name(),
                null,
                entries,
                table.keyIsPrimary() ? table.key() : List.of(),
                Scope.Shape.ROW);
        return new Rows(expanded.plan(), Scope.of(range), List.of(), false);
    }

    /**
     * @param named the columns that the query names
     * @param optional whether it is one of several members, so that a query which rules it out does without it
     */
    private Expanded expand(Table table, Set<String> named, boolean optional) {
        View.Binding binding = bindings.computeIfAbsent(
                table.name(), name -> names.binding(name).orElseThrow());
        Expansion alias = binding.expansion();
        if (alias == null) {
            tables.putIfAbsent(table.id(), table);
            if (optional) {
                guarantees.computeIfAbsent(table.id(), id -> names.guarantees(table));
            } else {
                required.add(table.id());
            }
            return Expanded.of(new Plan.Get(table.id(), Field.types(table.stored())), table.stored());
        }
        Target target = alias.target();
        boolean hasMember = table.readable().contains(HiddenColumn.MEMBER);
        Set<String> passed =
                named.stream().filter(name -> table.typeOf(name).isPresent()).collect(Collectors.toSet());
        if (target.kind() == Target.Kind.ONE && !(hasMember && named.contains(MEMBER))) {
            // The very plan that the target has. Nothing reads the member's name.
            Expanded member = expand(member(target.members().get(0)), passed, optional);
            Map<String, Expression> values = new HashMap<>(member.values());
            if (hasMember) {
                values.put(MEMBER, Conditions.nullOf(Type.TEXT));
            }
            return new Expanded(member.plan(), values);
        }
        Target.Boundary boundary = target.boundary();
        Plan plan = boundary == null
                ? union(table, target, alias.members(), passed, optional || target.kind() == Target.Kind.ALL)
                : split(table, target, boundary, passed);
        return Expanded.of(plan, table.nameable());
    }

    /** The rows of some members, with the alias's columns. */
    private Plan union(Table alias, Target target, List<QualifiedName> listed, Set<String> named, boolean optional) {
        boolean skips = target.missingColumns() == Target.MissingColumns.SKIP_MEMBER;
        skipsMembers |= skips;
        List<Plan> inputs = new ArrayList<>();
        for (QualifiedName name : listed) {
            Table member = member(name);
            // Even one that is skipped is bound, since a view must follow it when it gains the column.
            Expanded rows = expand(member, named, optional);
            if (!skips
                    || named.stream().allMatch(column -> member.typeOf(column).isPresent())) {
                inputs.add(conform(alias, member, rows));
            }
        }
        return Plans.union(Field.types(alias.nameable()), inputs);
    }

    private static Plan conform(Table alias, Table member, Expanded rows) {
        List<Expression> values = new ArrayList<>();
        for (Field column : alias.columns()) {
            values.add(
                    member.typeOf(column.name()).isPresent()
                            ? widened(rows.value(column.name()), column.type())
                            : Conditions.nullOf(column.type()));
        }
        for (HiddenColumn column : alias.readable()) {
            values.add(
                    column == HiddenColumn.MEMBER
                            ? new Expression.Literal(Type.TEXT, member.name().toString())
                            : rows.value(column.field().name()));
        }
        return new Plan.Project(rows.plan(), values);
    }

    /** History up to the boundary, and the live rows that are not. */
    private Plan split(Table alias, Target target, Target.Boundary boundary, Set<String> named) {
        Plan history = union(alias, target, target.members(), named, true);
        Plan live = union(alias, target, target.live(), named, true);
        Expression column = Expanded.of(live, alias.nameable()).value(boundary.column());
        Type type = column.type().unconstrained();
        Expression isNull = new Expression.IsNull(column);
        // No row of history lies past its own highest value.
        boolean allHistory = boundary.at() == null
                && (boundary.extreme() == Target.Extreme.MAX || target.members().size() == 1);
        Plan dated = new Plan.Filter(history, new Expression.Not(isNull));
        if (boundary.at() == null && maintained) {
            Plan edge = edge(target, boundary, type);
            Expression within =
                    Conditions.operator(column, "<=", Plans.shift(Plans.column(edge, 0), Plans.width(live)));
            return new Plan.Union(List.of(
                    allHistory ? dated : new Plan.Join(history, edge, JoinKind.SEMI, within),
                    new Plan.Join(live, edge, JoinKind.ANTI, within)));
        }
        Expression edge =
                boundary.at() == null ? parameter(edge(target, boundary, type)) : Constants.parse(type, boundary.at());
        // No seek is made of either condition, which would cost the query its own choice of index.
        Expression within = Conditions.isTrue(Conditions.operator(column, "<=", edge));
        Expression past =
                new Expression.Or(List.of(Conditions.operator(column, ">", edge), isNull, new Expression.IsNull(edge)));
        return new Plan.Union(
                List.of(allHistory ? dated : new Plan.Filter(history, within), new Plan.Filter(live, past)));
    }

    /** One row with the moving boundary, which is NULL while history is empty. */
    private Plan edge(Target target, Target.Boundary boundary, Type type) {
        List<Plan> highest = new ArrayList<>();
        for (QualifiedName name : target.members()) {
            Expanded rows = expand(member(name), Set.of(), true);
            highest.add(extreme(
                    AggregateFunction.MAX,
                    new Plan.Project(rows.plan(), List.of(rows.value(boundary.column()))),
                    type));
        }
        return highest.size() == 1
                ? highest.get(0)
                : extreme(
                        boundary.extreme() == Target.Extreme.MAX ? AggregateFunction.MAX : AggregateFunction.MIN,
                        new Plan.Union(highest),
                        type);
    }

    private static Plan extreme(AggregateFunction function, Plan values, Type type) {
        Plan found = new Plan.Reduce(values, List.of(), List.of(new Aggregate(function, 0)));
        return Plans.project(found, List.of(widened(Plans.column(found, 0), type)));
    }

    private Expression parameter(Plan value) {
        if (!boundaries.contains(value)) {
            boundaries.add(value);
        }
        return new Expression.Parameter(
                lookahead.parameters() + boundaries.indexOf(value),
                value.types().get(0));
    }

    private static Expression widened(Expression value, Type type) {
        return Typing.cast(Operand.of(value), type);
    }

    private Table member(QualifiedName name) {
        if (++members > MAX_MEMBERS) {
            throw new FreshetException(
                    ErrorCode.TOO_LARGE, "a query's aliases may stand for at most " + MAX_MEMBERS + " members in all");
        }
        return names.find(name).orElseThrow();
    }
}
