package dev.freshet.sql.optimize;

import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.bind.BoundQuery;
import java.util.List;
import java.util.function.UnaryOperator;

/** The rewrites, in order. Each keeps the plan's columns as they are. */
public final class Optimizer {
    private Optimizer() {}

    public static Plan forRead(BoundQuery query) {
        return optimize(query, new ChooseSeeks(query)::rewrite);
    }

    /** A view sees every change of its inputs, so it has nothing to seek. */
    public static Plan forView(BoundQuery query) {
        return optimize(query, UnaryOperator.identity());
    }

    private static Plan optimize(BoundQuery query, UnaryOperator<Plan> chooseSeeks) {
        List<UnaryOperator<Plan>> rewrites = List.of(
                FoldConstants::rewrite,
                FactorDisjunctions::rewrite,
                PushPredicates::rewrite,
                CarryConstants::rewrite,
                PushPredicates::rewrite,
                new OrderJoins(new Estimates(query))::rewrite,
                ExtractJoinKeys::rewrite,
                chooseSeeks,
                PruneColumns::rewrite,
                MergeProjections::rewrite);
        Plan plan = query.plan();
        for (UnaryOperator<Plan> rewrite : rewrites) {
            plan = rewrite.apply(plan);
        }
        return plan;
    }
}
