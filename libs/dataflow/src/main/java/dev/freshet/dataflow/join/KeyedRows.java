package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.trace.Quota;

/** One side of a join at one moment. */
@FunctionalInterface
interface KeyedRows {
    KeyedRows NONE = (probes, quota) -> Rows.NONE;

    /**
     * The side's rows for each probe, tagged with the position of that probe.
     *
     * @param probes the other side's {@link Keys#probes}
     */
    Rows find(Batch probes, Quota quota);
}
