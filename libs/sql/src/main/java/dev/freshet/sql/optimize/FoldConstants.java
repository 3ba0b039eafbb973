package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;

/** Computes once whatever reads no column, parameter or time, and takes NOT inwards, to show the comparisons under it. */
final class FoldConstants {
    private FoldConstants() {}

    static Plan rewrite(Plan root) {
        return Plans.rewrite(root, plan -> Plans.mapExpressions(plan, FoldConstants::fold));
    }

    private static Expression fold(Expression expression) {
        return Expressions.rewrite(
                Constants.fold(expression),
                part -> part instanceof Expression.Not not ? Conditions.negate(not.operand()) : part);
    }
}
