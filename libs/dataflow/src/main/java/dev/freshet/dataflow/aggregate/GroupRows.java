package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sorted rows of one aggregate that needs more than a state row can hold. Its result is read from them whenever its
 * group changes: the old one from the rows as they were before the step, so that no result has to be kept.
 *
 * <p>A step begins, stages all its input, commits, reads and ends.
 */
sealed interface GroupRows permits GroupLists, GroupModes, GroupPercentiles {
    /** Null for an aggregate that needs none. */
    static @Nullable GroupRows of(Aggregate aggregate, Grouping grouping, Wiring wiring) {
        if (aggregate.function() == AggregateFunction.MODE) {
            return new GroupModes(aggregate, grouping, wiring);
        } else if (aggregate.function().isOrderedSet()) {
            return new GroupPercentiles(aggregate, grouping, wiring);
        }
        return aggregate.function().isOrderSensitive() ? new GroupLists(aggregate, grouping, wiring) : null;
    }

    void begin(Step step);

    void stage(Batch input);

    void commit(Step step);

    /** For keys in ascending order: the old results if they are retracted, and otherwise the new. */
    Results.Reader reader(Batch keys, Step step);

    void end();
}
