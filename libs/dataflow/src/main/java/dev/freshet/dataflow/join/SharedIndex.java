package dev.freshet.dataflow.join;

import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Optional;

/** A way to find a plan's rows by some of its columns, using only arrangements that its relations already have. */
sealed interface SharedIndex permits StoredIndex, JoinedIndex {
    /** The relations' arrangements, either before a step or after it. */
    @FunctionalInterface
    interface Version {
        Trace of(long relation, List<Integer> arrangement);
    }

    KeyedRows rows(Version version, Step step);

    /** The lookups that it makes, in order. */
    List<StoredIndex> lookups();

    static Optional<SharedIndex> of(Plan plan, List<Integer> keys, Wiring wiring) {
        Chain chain = Chain.of(plan);
        return chain.source() instanceof Plan.Join join
                ? JoinedIndex.of(chain, join, keys, wiring)
                : StoredIndex.of(chain, keys, null, wiring).map(SharedIndex.class::cast);
    }
}
