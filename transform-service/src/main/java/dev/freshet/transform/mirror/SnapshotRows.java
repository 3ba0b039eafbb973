package dev.freshet.transform.mirror;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Adds up a snapshot, which holds either a table's rows or the operations that made them. One thread at a time uses it. */
public final class SnapshotRows {
    private static final int SAMPLES = 32;

    private final RowOrder order;
    private final int rowWidth;

    /** Stretches of a table that lies in its key's order come in any order, and are put together without a copy. */
    private final List<Run> sorted = new ArrayList<>();

    private final RunBuilder copied;
    private final MirrorRows replayed;
    private long presortedRows;
    private long otherRows;

    public SnapshotRows(Mirror mirror) {
        order = MirrorRows.orderOf(mirror);
        rowWidth = mirror.types().size();
        copied = new RunBuilder(order);
        replayed = new MirrorRows(mirror, Run.empty(order));
    }

    /** Takes the snapshot's next batch. */
    public void add(Batch batch) {
        if (batch.width() == rowWidth) {
            if (looksSorted(batch)) {
                sorted.add(Run.of(order, batch));
                presortedRows += batch.size();
            } else {
                copied.add(batch);
                otherRows += batch.size();
            }
        } else {
            replayed.apply(batch);
        }
    }

    /** Whether it has rows, and nearly all came in stretches of the mirror's order. */
    public boolean isPresorted() {
        return presortedRows > 9 * otherRows;
    }

    public Run build() {
        sorted.add(copied.build());
        sorted.addAll(replayed.trace().runs());
        return Run.merge(order, sorted);
    }

    private boolean looksSorted(Batch batch) {
        int stride = batch.size() / SAMPLES;
        return stride > 0
                && IntStream.range(1, SAMPLES)
                        .allMatch(sample -> order.compare(batch, (sample - 1) * stride, batch, sample * stride) < 0);
    }
}
