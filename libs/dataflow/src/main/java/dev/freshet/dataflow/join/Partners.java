package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Follows which rows of a view's preserved side have a partner. It reports either those that do or those that do not. */
interface Partners {
    Round begin(JoinSide.Moment own, JoinSide.Moment other, Step step);

    /**
     * One step.
     *
     * @param pairs is shown all the changes of the pairs, unless keys alone decide
     * @param end then gives the changes of the reported rows
     */
    record Round(Consumer<Batch> pairs, Supplier<Rows> end) {}
}
