package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.plan.Plan;

/** Computes once whatever reads neither a column nor a parameter. */
final class FoldConstants {
    private FoldConstants() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> {
            if (plan instanceof Plan.Filter filter) {
                return new Plan.Filter(filter.input(), Constants.fold(filter.condition()));
            }
            if (plan instanceof Plan.Project project) {
                return new Plan.Project(
                        project.input(),
                        project.expressions().stream().map(Constants::fold).toList());
            }
            return plan;
        });
    }
}
