package dev.freshet.query.replica;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.store.collection.TimedDelta;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One relation's rows, kept in one order or more as they change. One thread at a time uses it. */
final class Arrangements {
    private final List<Spine> spines = new ArrayList<>();
    private Run errors;

    Arrangements(Contents contents) {
        contents.arrangements().forEach(this::add);
        errors = contents.errors();
    }

    /** Starts from deltas whose sum is the contents. */
    static Arrangements of(RowOrder order, List<Delta> deltas) {
        Trace rows = Trace.of(order, deltas.stream().map(Delta::rows).toList());
        Run errors =
                Run.merge(Delta.ERROR_ORDER, deltas.stream().map(Delta::errors).toList());
        return new Arrangements(new Contents(List.of(rows), errors));
    }

    Contents contents() {
        return new Contents(spines.stream().map(Spine::trace).toList(), errors);
    }

    Version apply(TimedDelta timed) {
        Delta change = timed.delta();
        for (Spine spine : spines) {
            spine.add(change.rows().sortedBy(spine.trace().order()));
        }
        errors = Run.merge(Delta.ERROR_ORDER, List.of(errors, change.errors()));
        return new Version(timed.time(), change, contents());
    }

    /** Adds another order of the present rows. */
    void add(Trace rows) {
        spines.add(new Spine(rows));
    }

    /** Drops every order but the first and those with one of {@code keys}. */
    void retain(Collection<List<Integer>> keys) {
        spines.subList(1, spines.size())
                .removeIf(spine -> !keys.contains(spine.trace().order().key()));
    }

    /** Returns whether there is more to do. */
    boolean compact(long budgetRows) {
        for (Spine spine : spines) {
            if (spine.compact(budgetRows)) {
                return true;
            }
        }
        return false;
    }
}
