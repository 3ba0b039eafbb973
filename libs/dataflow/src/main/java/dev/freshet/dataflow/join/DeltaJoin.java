package dev.freshet.dataflow.join;

import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Pipeline;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds a tree of inner joins over stored relations that keeps no state, if it has an arrangement for every lookup. */
final class DeltaJoin {
    private record Arrangement(long relation, List<Integer> key) {}

    private final Wiring wiring;
    private final Set<Arrangement> shared = new HashSet<>();

    private DeltaJoin(Wiring wiring) {
        this.wiring = wiring;
    }

    static Optional<Operator> compile(Plan.Join join, Wiring wiring) {
        DeltaJoin delta = new DeltaJoin(wiring);
        boolean isTree =
                join.inputs().stream().anyMatch(input -> Chain.of(input).source() instanceof Plan.Join);
        return isTree && delta.fits(join) ? Optional.of(delta.build(join)) : Optional.empty();
    }

    private boolean fits(Plan.Join join) {
        return join.kind() == JoinKind.INNER
                && fits(join.left(), join.leftKeys())
                && fits(join.right(), join.rightKeys());
    }

    private boolean fits(Plan input, List<Integer> keys) {
        return (!(Chain.of(input).source() instanceof Plan.Join join) || fits(join))
                && SharedIndex.of(input, keys, wiring).isPresent();
    }

    private Operator build(Plan.Join join) {
        JoinCondition condition = JoinCondition.of(join, wiring);
        JoinSide left = side(join.left(), new Keys(join, true, condition.onLeft()));
        JoinSide right = side(join.right(), new Keys(join, false, condition.onRight()));
        return new InnerJoin(new Pairing(left, right, condition));
    }

    private JoinSide side(Plan plan, Keys keys) {
        SharedIndex index = SharedIndex.of(plan, keys.columns(), wiring).orElseThrow();
        Chain chain = Chain.of(plan);
        Operator input = index instanceof StoredIndex stored
                ? stored.share(plan, wiring)
                : new Mapping(build((Plan.Join) chain.source()), new Pipeline(chain, wiring::bind, false)::apply);
        for (StoredIndex lookup : index.lookups()) {
            Plan.Get get = lookup.get();
            if (shared.add(new Arrangement(get.relation(), lookup.arrangement())) && lookup != index) {
                // A node of its own, as the relation's place in the plan already shows another index.
                wiring.share(new Plan.Get(get.relation(), get.types()), get.relation(), lookup.arrangement());
            }
        }
        return new SharedSide(input, new JoinSide.Role(plan, keys, false, null), index);
    }
}
