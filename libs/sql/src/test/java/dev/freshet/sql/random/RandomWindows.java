package dev.freshet.sql.random;

import java.util.List;

/**
 * Random window functions over the rows of one FROM clause. Those that tell peers apart share one window that orders by
 * every column, in which only identical rows tie.
 */
final class RandomWindows {
    private final Dice dice;
    private final RandomTerms terms;
    private final Scope rows;
    private final String total;

    RandomWindows(Dice dice, RandomTerms terms, Scope rows) {
        this.dice = dice;
        this.terms = terms;
        this.rows = rows;
        this.total = partition() + "ORDER BY " + dice.order(Value.texts(dice.shuffled(rows.own())));
    }

    Value call(Sort sort) {
        return new Value(dice.oneIn(2) ? ofPlaces(sort) : ofPeers(sort), sort, false);
    }

    /** What a top-k per group is filtered by. */
    String rank() {
        return dice.oneIn(2)
                ? "row_number() OVER (" + total + ")"
                : dice.of("rank", "dense_rank") + "() OVER (" + partition() + byOne(rows.own()) + ")";
    }

    private String ofPlaces(Sort sort) {
        String value = terms.atom(rows, sort);
        String framed = " OVER (" + total + frame("ROWS", true) + ")";
        String over = " OVER (" + total + ")";
        return switch (dice.below(sort == Sort.INTEGER ? 7 : 5)) {
            case 0 ->
                dice.of("lag(", "lead(") + value
                        + dice.maybe(2, () -> ", " + dice.below(3) + dice.maybe(2, () -> ", " + terms.atom(rows, sort)))
                        + ")" + over;
            case 1 ->
                dice.of("first_value(" + value, "last_value(" + value, "nth_value(" + value + ", 2") + ")" + framed;
            case 2, 3, 4 -> {
                if (sort == Sort.TEXT || sort == Sort.ARRAY) {
                    yield (sort == Sort.TEXT
                                    ? "string_agg(" + value + ", '-')"
                                    : "array_agg((" + terms.atom(rows, Sort.INTEGER) + ")::integer)")
                            + framed;
                }
                yield terms.orderless(rows, sort, "", terms.filter(rows) + framed);
            }
            default -> dice.of("row_number()", "ntile(3)") + over;
        };
    }

    private String ofPeers(Sort sort) {
        if (sort == Sort.INTEGER && dice.oneIn(3)) {
            return rank();
        }
        if (sort == Sort.NUMERIC && dice.oneIn(3)) {
            return "round((" + dice.of("percent_rank", "cume_dist") + "() OVER (" + partition() + byOne(rows.own())
                    + "))::numeric, 2)";
        }
        List<Value> integers = Scope.ofSort(rows.own(), Sort.INTEGER);
        String order = switch (dice.below(integers.isEmpty() ? 3 : 4)) {
            case 0 -> "";
            case 1 -> byOne(rows.own()) + dice.maybe(2, () -> frame("RANGE", false));
            case 2 -> byOne(rows.own()) + frame("GROUPS", true);
            default -> byOne(integers) + frame("RANGE", true);
        };
        return terms.orderless(rows, sort, "", terms.filter(rows) + " OVER (" + partition() + order + ")");
    }

    private String partition() {
        return dice.maybe(2, () -> "PARTITION BY " + dice.any(rows.own()).sql() + " ");
    }

    private String byOne(List<Value> choices) {
        return "ORDER BY " + dice.order(List.of(dice.any(choices).sql()));
    }

    private String frame(String unit, boolean withOffsets) {
        List<String> edges = withOffsets
                ? List.of("UNBOUNDED PRECEDING", "%d PRECEDING", "CURRENT ROW", "%d FOLLOWING", "UNBOUNDED FOLLOWING")
                : List.of("UNBOUNDED PRECEDING", "CURRENT ROW", "UNBOUNDED FOLLOWING");
        int start = dice.below(edges.size() - 1);
        int end = Math.max(1, start + dice.below(edges.size() - start));
        return " " + unit + " BETWEEN " + edges.get(start).formatted(dice.below(3)) + " AND "
                + edges.get(end).formatted(dice.below(3))
                + dice.maybe(4, () -> " EXCLUDE " + dice.of("CURRENT ROW", "GROUP", "TIES"));
    }
}
