package dev.freshet.columns.sort;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The handle of one piece of a run, never empty. Runs share chunks, and reach their rows only through this handle, so
 * the {@link Pager} can move the rows to disk at any time.
 */
public final class Chunk {
    /**
     * Rows stop being added to a batch once its values of varying length take this much. A lookup reads a whole chunk from
     * disk, and an array of twice this would take a whole region of a small heap.
     */
    public static final int TARGET_BYTES = 256 << 10;

    private static final int MOST_KEPT_EXTENT_BYTES = 1024;

    private record Spilled(Pager.Page page, Summary summary) {}

    private final RowOrder order;
    private final int size;
    private final long retainedBytes;

    // One of the two is always there: a spill sets the second before it clears the first.
    private volatile @Nullable Batch resident;
    private volatile @Nullable Spilled spilled;

    /** Only a hint, so races do no harm. */
    private boolean used;

    /** By column, once asked for. Threads that race compute the same. */
    private volatile @Nullable Extent @Nullable [] extents;

    /** A chunk that stays on the heap, for rows that will soon be dropped. */
    Chunk(RowOrder order, Batch batch) {
        this.order = order;
        this.size = batch.size();
        this.retainedBytes = batch.retainedBytes();
        this.resident = batch;
    }

    /** A chunk that the pager knows of. */
    static Chunk of(RowOrder order, Batch batch) {
        Chunk chunk = new Chunk(order, batch);
        Paging.pager().admit(chunk);
        return chunk;
    }

    /** The rows, which may have to come from disk. They stay on the heap for as long as the caller keeps them. */
    public Batch batch() {
        Batch rows = resident();
        return rows == null ? spilled().page().read() : rows;
    }

    public int size() {
        return size;
    }

    /** The heap that its rows take when they are there. */
    public long retainedBytes() {
        return retainedBytes;
    }

    /** A column's extent in its type's order. Only the first call reads the rows, unless the values are long. */
    public Extent extent(int column, ValueOrder valueOrder) {
        @Nullable Extent[] known = extents;
        if (known == null) {
            known = new Extent[order.types().size()];
            extents = known;
        }
        Extent extent = known[column];
        if (extent == null) {
            extent = Extent.of(batch().column(column), valueOrder);
            known[column] = extent.bounds().retainedBytes() <= MOST_KEPT_EXTENT_BYTES ? extent : null;
        }
        return extent;
    }

    /** For the pager: whether the rows have been read since the last call. */
    public boolean takeUse() {
        boolean wasUsed = used;
        used = false;
        return wasUsed;
    }

    /** For the pager, once: moves the rows to a page. Nothing changes if the writer throws. */
    public void spill(Pager.Writer writer, boolean withFilter) {
        Batch rows = Objects.requireNonNull(resident, "it has been spilled");
        Summary summary = Summary.of(order, rows, withFilter);
        spilled = new Spilled(writer.write(rows, summary.retainedBytes()), summary);
        resident = null;
        Paging.noteSpilled(retainedBytes);
    }

    /** The rows, unless they have been spilled. */
    @Nullable
    Batch resident() {
        if (!used) {
            used = true;
        }
        return resident;
    }

    /** Compares its first or last row with a probe. The disk is read only if the summary cannot tell. */
    int compareEndToProbe(boolean last, Batch probes, int probe) {
        Batch rows = resident;
        if (rows == null) {
            Summary summary = summary();
            int terms = Math.min(summary.terms(), probes.width());
            int comparison = order.compareToProbe(terms, summary.ends(), last ? 1 : 0, probes, probe);
            if (comparison != 0 || terms == probes.width()) {
                return comparison;
            }
            rows = batch();
        }
        return order.compareToProbe(rows, last ? size - 1 : 0, probes, probe);
    }

    /** Only once it has been spilled. */
    Summary summary() {
        return spilled().summary();
    }

    /** False only if no row's key starts with the probe. It never reads the disk. */
    boolean mayHave(Batch probes, int probe) {
        Spilled cold = spilled;
        KeyFilter filter = cold == null ? null : cold.summary().filter();
        return filter == null || probes.width() != order.key().size() || filter.mayHave(probes, probe);
    }

    long diffSum() {
        Batch rows = resident;
        return rows == null ? summary().diffSum() : rows.diffSum();
    }

    /** Whether it is better shared as it is than copied together with its neighbours. */
    boolean isLarge() {
        return isLarge(size, retainedBytes);
    }

    static boolean isLarge(int size, long bytes) {
        return size >= Batch.TARGET_ROWS / 2 || bytes >= TARGET_BYTES / 2;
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

    private Spilled spilled() {
        return Objects.requireNonNull(spilled);
    }
}
