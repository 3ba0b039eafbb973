package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.decorrelate.Decorrelation;
import java.util.List;
import java.util.function.UnaryOperator;

/** The rewrites, in order. Each keeps the plan's columns as they are. */
public final class Optimizer {
    private Optimizer() {}

    public static Plan forRead(BoundQuery query) {
        return PushLimits.rewrite(optimize(query, new Estimates(query, false), new ChooseSeeks(query)::rewrite));
    }

    /** A view sees every change of its inputs, so it has nothing to seek; but its time moves. */
    public static Plan forView(BoundQuery query) {
        return TemporalFilters.refuseOtherUses(optimize(query, new Estimates(query, true), TemporalFilters::rewrite));
    }

    private static Plan optimize(BoundQuery query, Estimates estimates, UnaryOperator<Plan> specialize) {
        List<UnaryOperator<Plan>> rewrites = List.of(
                plan -> Decorrelation.isNeeded(plan)
                        ? Decorrelation.rewrite(simplifyWithSubqueries(plan), estimates)
                        : plan,
                Optimizer::simplify,
                CarryConstants::rewrite,
                new PruneMembers(query)::rewrite,
                RanksToTopK::rewrite,
                new PushSemiJoins(estimates)::rewrite,
                new OrderJoins(estimates)::rewrite,
                specialize,
                ExtractJoinKeys::rewrite,
                PruneColumns::rewrite,
                MergeProjections::rewrite);
        return apply(rewrites, query.plan());
    }

    private static Plan simplify(Plan plan) {
        return apply(
                List.of(
                        ExtractJoinKeys::undo,
                        InlineLets::rewrite,
                        InlineSingleRows::rewrite,
                        FoldConstants::rewrite,
                        FactorDisjunctions::rewrite,
                        StrengthenJoins::rewrite,
                        PushPredicates::rewrite),
                plan);
    }

    /** Decorrelation may share the rows that call a subquery, after which no condition can be pushed into them. */
    private static Plan simplifyWithSubqueries(Plan root) {
        return simplify(Plans.rewrite(
                root,
                plan -> Plans.mapExpressions(
                        plan,
                        expression -> Expressions.rewrite(
                                expression,
                                part -> part instanceof Expression.Subquery subquery
                                        ? new Expression.Subquery(
                                                subquery.use(),
                                                simplifyWithSubqueries(subquery.plan()),
                                                subquery.arguments())
                                        : part))));
    }

    private static Plan apply(List<UnaryOperator<Plan>> rewrites, Plan first) {
        Plan plan = first;
        for (UnaryOperator<Plan> rewrite : rewrites) {
            plan = rewrite.apply(plan);
        }
        return plan;
    }
}
