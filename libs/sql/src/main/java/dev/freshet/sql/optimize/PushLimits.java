package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.List;

/** Has each input of a sorted and limited union give only its own first rows, which an index may find without a scan. */
final class PushLimits {
    /** More rows than there are, and small enough to be added to itself. */
    private static final Expression COUNTLESS = Conditions.bigint(Long.MAX_VALUE / 2);

    private PushLimits() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> {
            if (!(plan instanceof Plan.Limit limit) || limit.count() == null) {
                return plan;
            }
            Expression none = Conditions.bigint(0);
            Expression offset =
                    limit.offset() == null ? none : new Expression.Coalesce(List.of(limit.offset(), none), Type.BIGINT);
            Expression count = Constants.fold(Conditions.operator(capped(limit.count()), "+", capped(offset)));
            return limit.withInput(firstRows(limit.input(), count));
        });
    }

    private static Expression capped(Expression count) {
        return Typing.extreme(false, List.of(Operand.of(count), Operand.of(COUNTLESS)));
    }

    private static Plan firstRows(Plan plan, Expression count) {
        if (plan instanceof Plan.Project project) {
            return project.withInput(firstRows(project.input(), count));
        }
        if (!(plan instanceof Plan.Sort sort)) {
            return plan;
        }
        List<Plan> branches = branches(sort.input());
        return branches.size() == 1
                ? plan
                : sort.withInput(new Plan.Union(
                        Plans.map(branches, input -> new Plan.Limit(sort.withInput(input), count, null))));
    }

    /** Plans whose union is this one, through projections and unions of unions. */
    private static List<Plan> branches(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return Plans.map(branches(project.input()), project::withInput);
        }
        return plan instanceof Plan.Union
                ? plan.inputs().stream()
                        .flatMap(input -> branches(input).stream())
                        .toList()
                : List.of(plan);
    }
}
