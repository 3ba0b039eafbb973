package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable multiset of rows, which may have negative diffs.
 *
 * <p>Invariant: its rows strictly ascend in its order, so none is repeated, and no diff is zero.
 */
public final class Run {
    /** A merge has a chunk of each of its runs on the heap, so one of more runs goes in stages. */
    public static final int MOST_MERGED_RUNS = 32;

    private final RowOrder order;
    private final List<Chunk> chunks;
    private final long size;
    private final long retainedBytes;

    Run(RowOrder order, List<Chunk> chunks) {
        this.order = order;
        this.chunks = List.copyOf(chunks);
        long rows = 0;
        long bytes = 0;
        for (Chunk chunk : chunks) {
            rows += chunk.size();
            bytes += chunk.retainedBytes();
        }
        this.size = rows;
        this.retainedBytes = bytes;
    }

    public static Run empty(RowOrder order) {
        return new Run(order, List.of());
    }

    /** Sorts and consolidates one batch. {@link RunBuilder} does so for several. */
    public static Run of(RowOrder order, Batch batch) {
        RunBuilder builder = new RunBuilder(order);
        builder.add(batch);
        return builder.build();
    }

    /** A run of batches, of any size, that already keep the invariant. Others are refused. */
    public static Run ofSorted(RowOrder order, List<Batch> batches) {
        RunWriter writer = new RunWriter(order);
        batches.forEach(writer::add);
        return writer.finish();
    }

    /** The sum of runs of one order. */
    public static Run merge(RowOrder order, List<Run> runs) {
        if (runs.size() > MOST_MERGED_RUNS) {
            List<Run> sums = new ArrayList<>();
            for (int from = 0; from < runs.size(); from += MOST_MERGED_RUNS) {
                sums.add(merge(order, runs.subList(from, Math.min(runs.size(), from + MOST_MERGED_RUNS))));
            }
            return merge(order, sums);
        }
        Run only = null;
        for (Run run : runs) {
            order.check(run);
            if (!run.isEmpty()) {
                if (only != null) {
                    return new Merger(order, runs).finish();
                }
                only = run;
            }
        }
        return only == null ? empty(order) : only;
    }

    public RowOrder order() {
        return order;
    }

    /** The number of distinct rows. */
    public long size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public List<Chunk> chunks() {
        return chunks;
    }

    /** The rows in order, in batches that are not empty. Each is fetched when it is asked for, so keep few at a time. */
    public List<Batch> batches() {
        return new AbstractList<>() {
            @Override
            public Batch get(int index) {
                return chunks.get(index).batch();
            }

            @Override
            public int size() {
                return chunks.size();
            }
        };
    }

    /** The heap that its rows take when they are all there. */
    public long retainedBytes() {
        return retainedBytes;
    }

    public long diffSum() {
        long sum = 0;
        for (Chunk chunk : chunks) {
            sum += chunk.diffSum();
        }
        return sum;
    }

    public Run negate() {
        List<Chunk> negated = new ArrayList<>(chunks.size());
        for (Chunk chunk : chunks) {
            negated.add(Chunk.of(order, chunk.batch().negate()));
        }
        return new Run(order, negated);
    }

    /** The rows of some of its chunks. */
    public Run retain(Predicate<Chunk> wanted) {
        return new Run(order, chunks.stream().filter(wanted).toList());
    }

    /** The same rows in another order of the same columns. */
    public Run sortedBy(RowOrder newOrder) {
        if (newOrder.equals(order)) {
            return this;
        }
        RunBuilder builder = new RunBuilder(newOrder);
        for (Chunk chunk : chunks) {
            builder.add(chunk.batch());
        }
        return builder.build();
    }

    /** The rows whose keys lie between two bounds. Only the chunks that a bound cuts are copied. */
    public Run slice(KeyBound lower, KeyBound upper) {
        if (isEmpty()) {
            return this;
        }
        RunCursor cursor = new RunCursor(this);
        skipTo(cursor, lower.key(), !lower.inclusive());
        int firstChunk = cursor.chunkIndex();
        int firstRow = cursor.row();
        skipTo(cursor, upper.key(), upper.inclusive());
        List<Chunk> kept = new ArrayList<>();
        for (int index = firstChunk; index <= cursor.chunkIndex() && index < chunks.size(); index++) {
            Chunk chunk = chunks.get(index);
            int from = index == firstChunk ? firstRow : 0;
            int to = index == cursor.chunkIndex() ? cursor.row() : chunk.size();
            if (from < to) {
                kept.add(
                        to - from == chunk.size()
                                ? chunk
                                : new Chunk(order, chunk.batch().copyRange(from, to)));
            }
        }
        return new Run(order, kept);
    }

    private static void skipTo(RunCursor cursor, Batch key, boolean past) {
        if (past) {
            cursor.seekPast(key, 0);
        } else {
            cursor.seek(key, 0);
        }
    }

    static boolean isConsolidated(RowOrder order, List<Batch> batches) {
        Batch previous = null;
        for (Batch batch : batches) {
            if (!batch.isEmpty()) {
                if (!continues(order, previous, batch)) {
                    return false;
                }
                previous = batch;
            }
        }
        return true;
    }

    /** Whether a batch keeps the invariant, after another if there is one. Neither is empty. */
    static boolean continues(RowOrder order, @Nullable Batch previous, Batch batch) {
        if (previous != null && order.compare(previous, previous.size() - 1, batch, 0) >= 0) {
            return false;
        }
        long[][] leads = order.leads(batch);
        for (int row = 0; row < batch.size(); row++) {
            if (batch.diff(row) == 0 || (row > 0 && order.compare(batch, leads, row - 1, batch, leads, row) >= 0)) {
                return false;
            }
        }
        return true;
    }

    static Run ofConsolidated(RowOrder order, List<Batch> batches) {
        RunWriter writer = new RunWriter(order);
        batches.forEach(writer::addChecked);
        return writer.finish();
    }
}
