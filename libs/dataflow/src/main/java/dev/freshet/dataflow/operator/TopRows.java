package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.RunWriter;
import dev.freshet.columns.vector.Batch;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Keeps the least rows of those it is given, whose diffs are positive, in memory that follows how many are wanted. */
final class TopRows {
    private static final int MIN_BUFFERED_ROWS = 64;

    private final RowOrder order;
    private final long wantedRows;
    private RunBuilder buffer;
    private long addedRows;
    /** Once enough rows are known, the last of them: no later row is wanted. */
    private @Nullable Batch cutoff;

    TopRows(RowOrder order, long wantedRows) {
        this.order = order;
        this.wantedRows = wantedRows;
        this.buffer = new RunBuilder(order);
    }

    long retainedBytes() {
        return buffer.retainedBytes();
    }

    long sortedBytes() {
        return buffer.sortedBytes();
    }

    void add(Batch batch) {
        Batch candidates = cutoff == null ? batch : before(cutoff, batch);
        buffer.add(candidates);
        addedRows += candidates.size();
        if (addedRows >= Math.max(wantedRows, MIN_BUFFERED_ROWS)) {
            Run least = finish();
            buffer = new RunBuilder(order);
            least.batches().forEach(buffer::add);
            addedRows = 0;
        }
    }

    /** The least rows in order, with at least as many copies as are wanted if there are so many. */
    Run finish() {
        Run all = buffer.build();
        if (all.diffSum() < wantedRows) {
            return all;
        }
        RunWriter least = new RunWriter(order);
        Iterator<Batch> batches = all.batches().iterator();
        for (long missing = wantedRows; missing > 0 && batches.hasNext(); ) {
            Batch batch = batches.next();
            int count = 0;
            while (count < batch.size() && missing > 0) {
                missing -= batch.diff(count++);
            }
            least.add(count == batch.size() ? batch : batch.copyRange(0, count));
            cutoff = missing > 0 ? cutoff : batch.copyRange(count - 1, count);
        }
        return least.finish();
    }

    private Batch before(Batch limit, Batch batch) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            rows[count] = row;
            count += order.compare(batch, row, limit, 0) < 0 ? 1 : 0;
        }
        return count == batch.size() ? batch : batch.gather(rows, count);
    }
}
