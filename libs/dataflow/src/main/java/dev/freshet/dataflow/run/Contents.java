package dev.freshet.dataflow.run;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;

/**
 * One relation at one time.
 *
 * @param arrangements the same rows in one order or more, each ascending with NULLs last: its own, then its indexes'
 * @param errors of {@link Delta#ERROR_ORDER}
 */
public record Contents(List<Trace> arrangements, Run errors) {
    public Contents {
        arrangements = List.copyOf(arrangements);
        Delta.ERROR_ORDER.check(errors);
        if (arrangements.isEmpty()) {
            throw new IllegalArgumentException("contents need an arrangement");
        }
    }

    /** Rows in one order, with no errors. */
    public static Contents of(Trace rows) {
        return new Contents(List.of(rows), Run.empty(Delta.ERROR_ORDER));
    }

    public List<List<Integer>> keys() {
        return arrangements.stream().map(trace -> trace.order().key()).toList();
    }

    public Trace arrangedBy(List<Integer> key) {
        for (Trace trace : arrangements) {
            if (trace.order().key().equals(key)) {
                return trace;
            }
        }
        throw new IllegalArgumentException("arranged by " + keys() + " and not by " + key);
    }
}
