package dev.freshet.dataflow.run;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;

/**
 * One relation during one step. Traces are asked for only by the keys of {@link Dataflow#sharedArrangements()}, and
 * only when they are about to be probed.
 *
 * <p>Invariant: {@code after(key)} is {@code before(key)} plus {@code changes().rows()}.
 */
public interface Input {
    /** In any order; empty if the relation did not change. */
    Delta changes();

    Trace before(List<Integer> key);

    Trace after(List<Integer> key);
}
