package dev.freshet.sql.optimize;

import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;

/** Has each input of a sorted and limited union give only its own first rows, which an index may find without a scan. */
final class PushLimits {
    private PushLimits() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> {
            if (!(plan instanceof Plan.Limit limit) || limit.count() == null) {
                return plan;
            }
            long count = Conditions.integer(limit.count()).orElse(-1);
            long offset = limit.offset() == null
                    ? 0
                    : Conditions.integer(limit.offset()).orElse(-1);
            return count < 0 || offset < 0 || count + offset < 0
                    ? plan
                    : limit.withInput(firstRows(limit.input(), count + offset));
        });
    }

    private static Plan firstRows(Plan plan, long count) {
        if (plan instanceof Plan.Project project) {
            return project.withInput(firstRows(project.input(), count));
        }
        if (plan instanceof Plan.Sort sort && sort.input() instanceof Plan.Union union) {
            return sort.withInput(Plans.mapInputs(
                    union, input -> new Plan.Limit(sort.withInput(input), Conditions.bigint(count), null)));
        }
        return plan;
    }
}
