package dev.freshet.sql.bind;

import dev.freshet.dataflow.plan.Plan;
import java.util.List;

/**
 * The rows of a FROM clause or of a part of one, and the names of their values.
 *
 * @param order that of the sorted subqueries, lists and functions in it. SQL promises none, but PostgreSQL keeps it, and
 *     queries such as {@code SELECT array_agg(x) FROM (... ORDER BY x) s} count on that.
 * @param ordered whether that order holds among all the rows, and not just among the partners of one row in a join
 */
record Rows(Plan plan, Scope scope, List<Sorted> order, boolean ordered) {
    /** What a query with no FROM reads. */
    static final Rows ONE = new Rows(new Plan.Constant(List.of(), List.of(List.of())), Scope.EMPTY, List.of(), true);

    Rows withScope(Scope other) {
        return new Rows(plan, other, order, ordered);
    }
}
