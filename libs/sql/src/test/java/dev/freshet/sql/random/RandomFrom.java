package dev.freshet.sql.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Random items of a FROM clause. */
final class RandomFrom {
    record Item(String sql, List<Value> columns) {
        Item beside(Item right, String joined) {
            return new Item(
                    joined,
                    Stream.concat(columns.stream(), right.columns.stream()).toList());
        }
    }

    private final Dice dice;
    private final RandomQuery queries;
    private final RandomTerms terms;

    RandomFrom(Dice dice, RandomQuery queries, RandomTerms terms) {
        this.dice = dice;
        this.queries = queries;
        this.terms = terms;
    }

    /** @param scope of no values of its own */
    Item item(Scope scope) {
        if (dice.grows(3)) {
            return dice.oneIn(3) ? lateral(scope) : join(scope);
        }
        return dice.grows(4) ? derived(scope) : relation(scope);
    }

    Item derived(Scope scope) {
        List<Sort> sorts = queries.sorts();
        return aliased("(" + queries.query(scope, sorts) + ")", sorts);
    }

    Item relation(Scope scope) {
        Map<String, List<Sort>> choices = scope.named().isEmpty() || dice.oneIn(3) ? RandomTables.SORTS : scope.named();
        String name = dice.any(List.copyOf(choices.keySet()));
        return aliased(name, choices.get(name));
    }

    private Item aliased(String source, List<Sort> sorts) {
        String alias = dice.alias();
        return new Item(source + " " + alias, Value.columns(alias, sorts));
    }

    private Item join(Scope scope) {
        String kind = dice.of(" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
        if (dice.oneIn(8)) {
            // Every relation's c0 is an integer.
            Item left = relation(scope);
            Item right = relation(scope);
            String alias = dice.alias();
            Item joined = left.beside(right, "(" + left.sql + kind + right.sql + " USING (c0) AS " + alias + ")");
            return joined.beside(new Item("", Value.columns(alias, List.of(Sort.INTEGER))), joined.sql);
        }
        Item left = item(scope);
        Item right = item(scope);
        if (dice.oneIn(10)) {
            return left.beside(right, "(" + left.sql + " CROSS JOIN " + right.sql + ")");
        }
        // PostgreSQL has no full join without an equality.
        return left.beside(
                right,
                "(" + left.sql + kind + right.sql + " ON " + on(scope, left, right, kind.contains("FULL")) + ")");
    }

    private String on(Scope scope, Item left, Item right, boolean equality) {
        Scope both = scope.with(left.beside(right, "").columns);
        return terms.link(left.columns, right.columns, equality)
                + dice.maybe(6, () -> " AND " + terms.link(left.columns, right.columns, false))
                + dice.maybe(3, () -> (equality || !dice.oneIn(4) ? " AND " : " OR ") + terms.condition(both));
    }

    private Item lateral(Scope scope) {
        Item left = item(scope);
        Scope inner = scope.with(left.columns).nested();
        Item right = dice.oneIn(2) ? derived(inner) : tableFunction(inner);
        String joined = switch (dice.below(4)) {
            case 0 -> " CROSS JOIN LATERAL " + right.sql;
            case 1 -> " LEFT JOIN LATERAL " + right.sql + " ON true";
            default ->
                dice.of(" JOIN", " LEFT JOIN") + " LATERAL " + right.sql + " ON " + on(scope, left, right, false);
        };
        return left.beside(right, "(" + left.sql + joined + ")");
    }

    private Item tableFunction(Scope scope) {
        String array = terms.value(scope, Sort.ARRAY);
        List<Sort> sorts = new ArrayList<>(List.of(Sort.INTEGER));
        String call = switch (dice.below(5)) {
            case 0, 1 -> "generate_series(" + dice.below(2) + ", " + terms.atom(scope, Sort.INTEGER) + " % 4)";
            case 2 -> {
                sorts.add(Sort.TEXT);
                yield "ROWS FROM (unnest(" + array + "), jsonb_array_elements_text(to_jsonb("
                        + terms.atom(scope, Sort.ARRAY) + ")))";
            }
            default -> "unnest(" + array + ")";
        };
        if (dice.oneIn(3)) {
            sorts.add(Sort.INTEGER);
            call += " WITH ORDINALITY";
        }
        Item item = aliased(call, sorts);
        return new Item(item.sql + "(" + String.join(", ", RandomQuery.names(sorts)) + ")", item.columns);
    }
}
