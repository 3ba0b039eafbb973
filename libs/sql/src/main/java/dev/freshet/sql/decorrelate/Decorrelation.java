package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;

/** Removes every {@link Expression.Subquery} and {@link Plan.Apply} from a plan whose joins have no keys yet. */
public final class Decorrelation {
    private final Facts facts;
    private final IntSupplier ids;

    private Decorrelation(Facts facts, IntSupplier ids) {
        this.facts = facts;
        this.ids = ids;
    }

    public static boolean isNeeded(Plan root) {
        return Plans.anyMatch(root, plan -> plan instanceof Plan.Apply || Plans.uses(plan, Expression.Subquery.class));
    }

    public static Plan rewrite(Plan root, Facts facts) {
        return new Decorrelation(facts, Plans.unusedIds(root)).rewrite(root);
    }

    Plan rewrite(Plan root) {
        return Plans.rewrite(root, this::rewriteOperator);
    }

    boolean mayFail(Expression.Subquery subquery) {
        return subquery.arguments().stream().anyMatch(Hazards::mayFail)
                || Hazards.mayFail(subquery.plan())
                || (subquery.use() == Expression.Subquery.Use.SCALAR && !RowCounts.isAtMostOne(subquery.plan(), facts));
    }

    private Plan rewriteOperator(Plan plan) {
        if (plan instanceof Plan.Apply apply) {
            Lowering lowering = lowering(apply.left());
            int first = lowering.join(apply.right(), apply.arguments(), apply.outer() ? JoinKind.LEFT : JoinKind.INNER);
            return Plans.without(lowering.rows(), Plans.width(apply.left()), first);
        } else if (!Plans.uses(plan, Expression.Subquery.class)) {
            return plan;
        } else if (plan instanceof Plan.Filter filter) {
            return rewriteFilter(filter);
        } else if (plan instanceof Plan.Join join) {
            return rewrite(JoinConditions.withoutSubqueries(join, this::mayFail, ids));
        } else if (plan instanceof Plan.Constant constant) {
            return rewrite(Equivalents.of(constant));
        } else if (plan instanceof Plan.Limit limit) {
            return rewrite(Equivalents.of(limit));
        }
        Plan input = plan.inputs().get(0);
        Lowering lowering = lowering(input);
        Plan lowered = Plans.mapExpressions(plan, lowering::value).withInputs(List.of(lowering.rows()));
        return plan instanceof Plan.Project
                ? lowered
                : Plans.without(lowered, Plans.width(input), Plans.width(lowering.rows()));
    }

    /** Conditions that cannot fail go first, since they may guard the others; and plain ones before subqueries. */
    private Plan rewriteFilter(Plan.Filter filter) {
        Lowering lowering = lowering(filter.input());
        Expressions.conjuncts(filter.condition()).stream()
                .sorted(Comparator.comparing(this::mayFailAnywhere)
                        .thenComparing(condition -> Conditions.has(condition, Expression.Subquery.class)))
                .forEachOrdered(lowering::keep);
        return Plans.select(lowering.rows(), Plans.range(0, Plans.width(filter)));
    }

    private boolean mayFailAnywhere(Expression condition) {
        return Expressions.anyMatch(
                condition,
                part -> part instanceof Expression.Subquery subquery ? mayFail(subquery) : Hazards.failsItself(part));
    }

    private Lowering lowering(Plan rows) {
        return new Lowering(new Answers(rows, facts, ids), this);
    }
}
