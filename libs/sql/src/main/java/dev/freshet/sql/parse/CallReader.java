package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.ArgumentContext;
import dev.freshet.sql.parse.SqlParser.CallContext;
import dev.freshet.sql.parse.SqlParser.FunctionCallContext;
import dev.freshet.sql.parse.SqlParser.FunctionNameContext;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads calls of functions of every kind. */
final class CallReader {
    /** The one function whose arguments are commonly passed by name. Each is zero unless it is given. */
    private static final String MAKE_INTERVAL = "make_interval";

    private static final List<String> INTERVAL_FIELDS =
            List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

    private final TermReader terms;

    CallReader(TermReader terms) {
        this.terms = terms;
    }

    Term.Call read(FunctionCallContext tree) {
        Term.Call call = read(tree.call());
        Term.Modifiers inner = call.modifiers();
        boolean withinGroup = tree.WITHIN() != null;
        if (withinGroup && (inner.distinct() || !inner.order().isEmpty())) {
            throw Refusals.syntax(
                    "cannot use DISTINCT or a second ORDER BY with WITHIN GROUP", position(tree.WITHIN()));
        }
        Term.Modifiers modifiers = new Term.Modifiers(
                inner.star(),
                inner.distinct(),
                withinGroup ? terms.order(tree.orderBy()) : inner.order(),
                withinGroup,
                terms.optional(tree.expression()),
                new WindowReader(terms).over(tree));
        return new Term.Call(call.name(), call.arguments(), modifiers, call.position());
    }

    Term.Call read(CallContext tree) {
        FunctionNameContext written = tree.functionName();
        boolean builtIn = written.schema == null || written.schema.getText().equals("pg_catalog");
        String name = builtIn ? written.getStop().getText() : written.getText();
        List<Term> arguments = new ArrayList<>();
        for (ArgumentContext argument : tree.argument()) {
            refuse(argument.VARIADIC(), "VARIADIC");
            refuse(name.equals(MAKE_INTERVAL) ? null : argument.name(), "a named argument");
            arguments.add(terms.visit(argument.expression()));
        }
        boolean named = tree.argument().stream().anyMatch(argument -> argument.name() != null);
        boolean distinct = tree.quantifier() != null && tree.quantifier().DISTINCT() != null;
        return new Term.Call(
                name,
                named ? intervalFields(tree, arguments) : List.copyOf(arguments),
                new Term.Modifiers(tree.STAR() != null, distinct, terms.order(tree.orderBy()), false, null, null),
                position(tree));
    }

    private static List<Term> intervalFields(CallContext tree, List<Term> values) {
        Map<String, Term> given = new HashMap<>();
        boolean named = false;
        for (int index = 0; index < values.size(); index++) {
            ArgumentContext argument = tree.argument(index);
            if (named && argument.name() == null) {
                throw Refusals.syntax("positional argument cannot follow named argument", position(argument));
            }
            named = argument.name() != null;
            int field = named ? INTERVAL_FIELDS.indexOf(argument.name().getText()) : index;
            if (field < 0
                    || field >= INTERVAL_FIELDS.size()
                    || given.put(INTERVAL_FIELDS.get(field), values.get(index)) != null) {
                throw Refusals.invalid(
                        MAKE_INTERVAL + " takes each of " + String.join(", ", INTERVAL_FIELDS) + " at most once",
                        position(argument));
            }
        }
        return INTERVAL_FIELDS.stream()
                .map(field -> given.getOrDefault(field, new Term.Numeral("0", position(tree))))
                .toList();
    }
}
