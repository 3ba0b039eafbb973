package dev.freshet.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole query: its {@code WITH} clause, what gives its rows, and their order. */
public record Query(List<CommonTable> with, Body body, Ordering ordering, int position) implements Statement {
    /** What gives a query's rows. */
    public sealed interface Body permits Select, Values, SetOperation {}

    public record Values(List<List<Term>> rows) implements Body {}

    /** Two queries, or in a chain of one kind of {@code UNION} any number. */
    public record SetOperation(SetOperator operator, boolean all, List<Query> operands, int position) implements Body {}

    /** How the rows of several queries combine. */
    public enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /**
     * One entry of {@code WITH}.
     *
     * @param columns new names for its first columns
     * @param recursive whether its own query reads it
     * @param references how often it is named outside its own query
     */
    public record CommonTable(
            String name, List<String> columns, Query query, boolean recursive, int references, int position) {}

    /** {@code ORDER BY}, {@code LIMIT} and {@code OFFSET}. */
    public record Ordering(
            List<OrderItem> items,
            @Nullable Term limit,
            @Nullable Term offset,
            boolean withTies) {
        public static final Ordering NONE = new Ordering(List.of(), null, null, false);
    }

    public record OrderItem(Term term, boolean descending, boolean nullsFirst) {}

    public Query(Body body, int position) {
        this(List.of(), body, Ordering.NONE, position);
    }
}
