package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.Paging;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows with which one side probes the other. If that one is on disk, each batch of scattered keys reads much of it
 * again. Once that is seen to happen, the remaining rows are sorted by key, so that it is read only once more.
 */
final class ProbeStream implements Rows {
    private static final long MOST_BYTES_READ_PER_BATCH = 8 << 20;

    private final RowOrder order;
    private final Step step;
    private Rows rows;
    private boolean sorted;
    private @Nullable Batch last;
    private long readBefore;

    private ProbeStream(Rows rows, RowOrder order, Step step) {
        this.rows = rows;
        this.order = order;
        this.step = step;
    }

    static Rows of(JoinSide side, Rows rows, Step step) {
        return side.keys().columns().isEmpty() ? rows : new ProbeStream(rows, side.order, step);
    }

    @Override
    public @Nullable Batch next() {
        if (!sorted
                && last != null
                && Paging.bytesReadByThisThread() - readBefore > MOST_BYTES_READ_PER_BATCH
                && isScattered(last)) {
            rows = Rows.of(step.collect(rows, order));
            sorted = true;
        }
        last = rows.next();
        readBefore = Paging.bytesReadByThisThread();
        return last;
    }

    private boolean isScattered(Batch batch) {
        return IntStream.range(1, batch.size())
                .anyMatch(row -> order.compareKeys(order.key().size(), batch, row - 1, batch, row) > 0);
    }
}
