package dev.freshet.columns.sort;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import org.jspecify.annotations.Nullable;

/** The handle of one piece of a run, never empty. Runs share chunks, and reach their rows only through this handle. */
public final class Chunk {
    /** Rows stop being added to a batch once its values of varying length take this much. */
    public static final int TARGET_BYTES = 1 << 20;

    private final Batch batch;
    private final long retainedBytes;
    /** By column, once asked for. Threads that race compute the same. */
    private volatile @Nullable Extent @Nullable [] extents;

    Chunk(Batch batch) {
        this.batch = batch;
        this.retainedBytes = batch.retainedBytes();
    }

    public Batch batch() {
        return batch;
    }

    public int size() {
        return batch.size();
    }

    public long retainedBytes() {
        return retainedBytes;
    }

    /** A column's extent in its type's order. Only the first call reads the rows. */
    public Extent extent(int column, ValueOrder order) {
        @Nullable Extent[] known = extents;
        if (known == null) {
            known = new Extent[batch.width()];
            extents = known;
        }
        Extent extent = known[column];
        if (extent == null) {
            extent = Extent.of(batch.column(column), order);
            known[column] = extent;
        }
        return extent;
    }

    /** Whether it is better shared as it is than copied together with its neighbours. */
    boolean isLarge() {
        return size() >= Batch.TARGET_ROWS / 2 || retainedBytes >= TARGET_BYTES / 2;
    }

    /** The length of the values of varying length in some rows. */
    public static long varyingBytes(Batch batch, int from, int to) {
        long bytes = 0;
        for (int index = 0; index < batch.width(); index++) {
            if (batch.column(index) instanceof BytesColumn values) {
                bytes += values.start(to) - values.start(from);
            }
        }
        return bytes;
    }
}
