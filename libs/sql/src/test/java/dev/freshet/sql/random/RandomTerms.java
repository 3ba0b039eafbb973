package dev.freshet.sql.random;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Random expressions. None can fail, as whether a failure is reached depends on the plan. */
final class RandomTerms {
    private final Dice dice;
    private final RandomQuery queries;

    RandomTerms(Dice dice, RandomQuery queries) {
        this.dice = dice;
        this.queries = queries;
    }

    String value(Scope scope, Sort sort) {
        if (sort == Sort.BOOLEAN && !dice.oneIn(3)) {
            return condition(scope);
        }
        if (dice.grows(9)) {
            return scalarSubquery(scope, sort);
        }
        return dice.oneIn(5) ? computed(scope, sort) : atom(scope, sort);
    }

    /** A column if there is one, most often of the query's own. */
    String atom(Scope scope, Sort sort) {
        List<Value> own = Scope.ofSort(scope.own(), sort);
        List<Value> outer = Scope.ofSort(scope.outer(), sort);
        List<Value> choices = own.isEmpty() || (!outer.isEmpty() && dice.oneIn(5)) ? outer : own;
        return choices.isEmpty() || dice.oneIn(12)
                ? sort.literal(dice)
                : dice.any(choices).sql();
    }

    String condition(Scope scope) {
        if (dice.grows(4)) {
            return testOfSubquery(scope);
        }
        Sort sort = scope.own().isEmpty() ? Sort.INTEGER : dice.any(scope.own()).sort();
        return "("
                + switch (dice.below(14)) {
                    case 0 -> condition(scope) + " AND " + condition(scope);
                    case 1, 2 -> condition(scope) + " OR " + condition(scope);
                    case 3 ->
                        dice.oneIn(2)
                                ? "NOT " + condition(scope)
                                : condition(scope) + dice.of(" IS NOT TRUE", " IS NOT FALSE");
                    case 4 -> atom(scope, sort) + dice.of(" IS NULL", " IS NOT NULL", " IS NOT NULL");
                    case 5 ->
                        atom(scope, sort) + dice.of(" IN (", " NOT IN (") + sort.literal(dice) + ", "
                                + atom(scope, sort) + ")";
                    case 6 ->
                        atom(scope, Sort.INTEGER) + comparison() + dice.of("ANY (", "ALL (") + atom(scope, Sort.ARRAY)
                                + ")";
                    case 7 -> atom(scope, Sort.INTEGER) + comparison() + atom(scope, Sort.NUMERIC);
                    case 8, 9, 10 -> atom(scope, sort) + comparison() + sort.literal(dice);
                    default -> {
                        String left = atom(scope, sort);
                        String right = value(scope, sort);
                        yield left + comparison() + (right.equals(left) ? sort.literal(dice) : right);
                    }
                }
                + ")";
    }

    /** Compares a value of each list, most often for equality. */
    String link(List<Value> left, List<Value> right, boolean equality) {
        for (Value one : dice.shuffled(left)) {
            List<Value> others = Scope.ofSort(right, one.sort());
            if (!others.isEmpty()) {
                String operator =
                        equality || !dice.oneIn(3) ? " = " : dice.oneIn(3) ? " IS NOT DISTINCT FROM " : comparison();
                return "(" + one.sql() + operator + dice.any(others).sql() + ")";
            }
        }
        return "true";
    }

    /** Its argument reads the query's own columns, so that it is an aggregate of that query. */
    Value aggregate(Scope scope, Sort sort) {
        Scope own = scope.uncorrelated();
        String distinct = dice.maybe(4, () -> "DISTINCT ");
        String filter = filter(own);
        if (dice.oneIn(2) && (sort == Sort.TEXT || sort == Sort.ARRAY)) {
            // Adding nothing keeps a constant from being read as the position of a column.
            String listed = sort == Sort.TEXT
                    ? "(" + value(own, sort) + " || '')"
                    : "(" + value(own, Sort.INTEGER) + " + 0)::integer";
            List<String> keys = distinct.isEmpty() && !own.own().isEmpty()
                    ? List.of(dice.any(own.own()).sql(), listed)
                    : List.of(listed);
            String call =
                    sort == Sort.TEXT ? "string_agg(" + distinct + listed + ", '-'" : "array_agg(" + distinct + listed;
            return new Value(call + " ORDER BY " + dice.order(keys) + ")" + filter, sort, false);
        }
        return new Value(orderless(own, sort, distinct, filter), sort, false);
    }

    String filter(Scope scope) {
        return dice.maybe(5, () -> " FILTER (WHERE " + condition(scope) + ")");
    }

    /** An aggregate to which the order of its rows does not matter, with the clauses that follow its arguments. */
    String orderless(Scope scope, Sort sort, String distinct, String clauses) {
        Function<Sort, String> of = argument -> "(" + distinct + value(scope, argument) + ")" + clauses;
        if (sort == Sort.BOOLEAN) {
            return dice.of("bool_and", "bool_or") + of.apply(sort);
        }
        if (sort == Sort.TEXT || sort == Sort.ARRAY || dice.oneIn(4)) {
            return dice.of("min", "max") + of.apply(sort);
        }
        if (sort == Sort.NUMERIC) {
            return "round(" + dice.of("sum", "avg", "stddev", "var_pop") + of.apply(dice.of(Sort.INTEGER, sort))
                    + ", 2)";
        }
        return switch (dice.below(6)) {
            case 0, 1 -> "count(*)" + clauses;
            case 2 -> "count" + of.apply(Sort.any(dice));
            case 3 -> dice.of("bit_or", "bit_and") + of.apply(sort);
            default -> "(sum" + of.apply(sort) + ")::bigint";
        };
    }

    private String computed(Scope scope, Sort sort) {
        String first = value(scope, sort);
        if (dice.oneIn(2)) {
            return switch (dice.below(3)) {
                case 0 -> "coalesce(" + first + ", " + value(scope, sort) + ")";
                case 1 -> "nullif(" + first + ", " + atom(scope, sort) + ")";
                default ->
                    "CASE WHEN " + condition(scope) + " THEN " + first
                            + dice.maybe(2, () -> " ELSE " + value(scope, sort)) + " END";
            };
        }
        return switch (sort) {
            case INTEGER ->
                dice.oneIn(5)
                        ? "(6 / nullif(" + first + ", 0))"
                        : "(" + first + dice.of(" + ", " - ") + value(scope, sort) + ")";
            case NUMERIC -> "(" + first + " + " + value(scope, Sort.INTEGER) + ")";
            case TEXT -> "(" + first + " || " + atom(scope, sort) + ")";
            case BOOLEAN -> "(" + first + " IS DISTINCT FROM " + atom(scope, sort) + ")";
            case ARRAY -> "(" + first + " || (" + value(scope, Sort.INTEGER) + ")::integer)";
        };
    }

    /** Each form has at most one row. */
    private String scalarSubquery(Scope scope, Sort sort) {
        Scope inner = scope.nested();
        String alias = dice.alias();
        if (sort == Sort.ARRAY && dice.oneIn(2)) {
            return "ARRAY(SELECT c0::integer FROM (" + queries.query(inner, List.of(Sort.INTEGER)) + ") " + alias
                    + " ORDER BY " + dice.order(List.of("1")) + ")";
        }
        return "("
                + switch (dice.below(4)) {
                    case 0 -> queries.limited(inner, List.of(sort), " LIMIT 1" + dice.maybe(3, () -> " OFFSET 1"));
                    case 1 ->
                        "SELECT " + value(inner.with(Value.columns(alias, RandomTables.SORTS.get("keyed"))), sort)
                                + " FROM keyed " + alias + " WHERE " + alias + ".c0 = " + atom(inner, Sort.INTEGER);
                    default -> queries.grouped(inner, List.of(sort), false);
                }
                + ")";
    }

    private String testOfSubquery(Scope scope) {
        Scope inner = scope.nested();
        List<Sort> sorts = dice.several(
                1, dice.oneIn(4) ? 2 : 1, () -> dice.of(Sort.INTEGER, Sort.INTEGER, Sort.TEXT, Sort.NUMERIC));
        String query = "(" + queries.query(inner, sorts) + ")";
        String tested = sorts.stream().map(sort -> value(scope, sort)).collect(Collectors.joining(", ", "(", ")"));
        return "("
                + switch (dice.below(sorts.size() == 1 ? 5 : 4)) {
                    case 0, 1 -> dice.of("EXISTS ", "NOT EXISTS ") + query;
                    case 2, 3 -> tested + dice.of(" IN ", " NOT IN ") + query;
                    default -> tested + dice.of(" = ", " <> ", " < ", " >= ") + dice.of("ANY ", "ALL ") + query;
                }
                + ")";
    }

    private String comparison() {
        return dice.of(" = ", " <> ", " <> ", " < ", " <= ", " > ", " >= ");
    }
}
