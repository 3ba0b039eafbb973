package dev.freshet.dataflow.join;

import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Chooses how a join is run. */
public final class Joins {
    private Joins() {}

    public static Operator compile(Plan.Join join, Wiring wiring) {
        return new Join(side(join.left(), join.leftKeys(), wiring), side(join.right(), join.rightKeys(), wiring));
    }

    private static JoinSide side(Plan plan, List<Integer> keys, Wiring wiring) {
        Chain chain = Chain.of(plan);
        // With no keys every probe would read the whole relation, however few rows pass its filters.
        if (chain.source() instanceof Plan.Get get && get.seek() == null && !keys.isEmpty()) {
            Set<Integer> sourceKeys =
                    new HashSet<>(keys.stream().map(chain::sourceColumn).toList());
            for (List<Integer> key : wiring.arrangements(get.relation())) {
                if (sourceKeys.size() == keys.size()
                        && key.size() >= keys.size()
                        && key.subList(0, keys.size()).containsAll(sourceKeys)) {
                    wiring.share(plan, get.relation(), key);
                    return new SharedSide(chain, plan.types(), keys, key, wiring::bind);
                }
            }
        }
        PrivateSide side = new PrivateSide(wiring.compile(plan), plan.types(), keys);
        wiring.keep(side.spine());
        return side;
    }
}
