package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.Set;

/** Makes one projection of two, where that computes nothing twice, and drops one that changes nothing. */
final class MergeProjections {
    private MergeProjections() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> plan instanceof Plan.Project project ? merge(project) : plan);
    }

    private static Plan merge(Plan.Project outer) {
        List<Expression> values = outer.expressions();
        boolean picksOnce = Plans.onlyPicksColumns(outer) && Set.copyOf(values).size() == values.size();
        if (outer.input() instanceof Plan.Project inner && (picksOnce || Plans.onlyPicksColumns(inner))) {
            return Plans.project(
                    inner.input(),
                    values.stream()
                            .map(value -> Expressions.substituteColumns(value, inner.expressions()))
                            .toList());
        }
        return Plans.project(outer.input(), values);
    }
}
