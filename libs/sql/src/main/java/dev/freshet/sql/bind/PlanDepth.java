package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.function.Supplier;

/** Bounds the depth of a statement's plan, which later stages walk recursively. A subquery lies on top of its query. */
final class PlanDepth {
    private static final int MAX_LEVELS = 200;

    /** Of the subqueries of the query at hand, with their own. */
    private int deepestSubquery;

    Output subquery(Supplier<Output> binder, int position) {
        int deepestSibling = deepestSubquery;
        deepestSubquery = 0;
        Output rows = binder.get();
        deepestSubquery = Math.max(deepestSibling, check(rows.plan(), position));
        return rows;
    }

    /** The depth of a plan together with its subqueries, unless that is too great. */
    int check(Plan plan, int position) {
        int depth = deepestSubquery;
        for (List<Plan> level = List.of(plan); !level.isEmpty(); depth++) {
            level = level.stream().flatMap(each -> each.inputs().stream()).toList();
        }
        if (depth > MAX_LEVELS) {
            throw Problems.at(position, ErrorCode.TOO_LARGE, "the query has too many steps, one on top of another")
                    .withHint("Make a materialized view of a part of it.");
        }
        return depth;
    }
}
