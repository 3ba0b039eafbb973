package dev.freshet.dataflow.recursion;

import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Step;

/** Decides which of the rows that a round derives belong to the answer. Rows have their round as a last column. */
interface Admission {
    /**
     * How the round's share of the answer changes, given how what it derives has changed. In each step, rounds come in
     * order.
     */
    Run settle(long round, Run derived, Step step);

    /** The next round that must be settled even if nothing that it derives has changed, or {@link Long#MAX_VALUE}. */
    long nextDoubt();
}
