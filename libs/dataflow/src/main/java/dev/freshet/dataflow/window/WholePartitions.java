package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the entries of all of a window's input, in stretches of about a batch or else of one partition. */
final class WholePartitions {
    private final Entries entries;
    private final Iterator<Batch> input;
    private final Effort effort;
    private @Nullable Batch batch;
    private int row;

    WholePartitions(Entries entries, Run input, Step step) {
        this.entries = entries;
        this.input = input.batches().iterator();
        this.effort = new Effort(step);
        nextBatch();
    }

    /** The next entries in order, or null at the end. */
    @Nullable
    Run next() {
        if (batch == null) {
            return null;
        }
        effort.release();
        Splicer rows = new Splicer(entries.inputOrder.types());
        LongColumn.Builder copies = new LongColumn.Builder(1);
        for (Batch current = batch; current != null; current = batch) {
            int taken = row;
            for (long copy = 0; copy < current.diff(taken); copy++) {
                rows.add(current, taken, 1);
                copies.appendLong(copy);
                if (rows.size() % Batch.TARGET_ROWS == 0) {
                    effort.spend(Batch.TARGET_ROWS, Batch.TARGET_ROWS * entries.bytesPerEntry(current));
                }
            }
            if (++row == current.size()) {
                nextBatch();
            }
            if (rows.isFull()
                    && batch != null
                    && entries.inputOrder.compareKeys(entries.partitionKeys, current, taken, batch, row) != 0) {
                break;
            }
        }
        Batch copied = rows.take();
        List<Column> columns = new ArrayList<>(copied.columns());
        columns.add(copies.build());
        Stretch stretch = new Stretch(copied.withColumns(columns), entries, false, false, effort);
        return Run.ofSorted(entries.order, List.of(entries.compute(stretch)));
    }

    private void nextBatch() {
        batch = input.hasNext() ? input.next() : null;
        row = 0;
    }
}
