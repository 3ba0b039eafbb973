package dev.freshet.transform.mirror;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Mirror;

/** Adds up a snapshot, which holds either a table's rows or the operations that made them. One thread at a time uses it. */
public final class SnapshotRows {
    private final int rowWidth;
    private final RunBuilder copied;
    private final MirrorRows replayed;

    public SnapshotRows(Mirror mirror) {
        RowOrder order = MirrorRows.orderOf(mirror);
        rowWidth = mirror.types().size();
        copied = new RunBuilder(order);
        replayed = new MirrorRows(mirror, Run.empty(order));
    }

    /** Takes the snapshot's next batch. */
    public void add(Batch batch) {
        if (batch.width() == rowWidth) {
            copied.add(batch);
        } else {
            replayed.apply(batch);
        }
    }

    public Run build() {
        Trace history = replayed.trace();
        return history.runs().isEmpty() ? copied.build() : Run.merge(history.order(), history.runs());
    }
}
