package dev.freshet.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code SELECT}. */
public record Query(
        boolean distinct,
        List<Item> items,
        List<FromItem> from,
        @Nullable Term where,
        Grouping grouping,
        Ordering ordering,
        int position)
        implements Statement {

    /** One entry of the select list. */
    public record Item(Term term, @Nullable String alias) {}

    /**
     * {@code GROUP BY} and {@code HAVING}.
     *
     * @param written whether either clause is there; both may be empty all the same, as in {@code GROUP BY ()}
     */
    public record Grouping(
            boolean written, List<Term> keys, @Nullable Term having) {
        public static final Grouping NONE = new Grouping(false, List.of(), null);
    }

    /** {@code ORDER BY}, {@code LIMIT} and {@code OFFSET}. */
    public record Ordering(
            List<OrderItem> items,
            @Nullable Term limit,
            @Nullable Term offset) {
        public static final Ordering NONE = new Ordering(List.of(), null, null);
    }

    public record OrderItem(Term term, boolean descending, boolean nullsFirst) {}

    public Query withOrdering(Ordering newOrdering) {
        return new Query(distinct, items, from, where, grouping, newOrdering, position);
    }
}
