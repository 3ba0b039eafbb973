package dev.freshet.dataflow.join;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Quota;
import dev.freshet.dataflow.trace.Trace;

/** How probes find their rows in a trace. */
interface Finder {
    /** The wanted columns of the rows, in the form that {@link KeyedRows#find} gives. */
    Rows find(Trace trace, int[] columns, Batch probes, Quota quota, Step step);
}
