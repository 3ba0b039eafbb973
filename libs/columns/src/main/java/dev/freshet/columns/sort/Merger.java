package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges and consolidates runs, as far at a time as its caller allows. Stretches of one run are found by galloping and
 * copied whole, and a chunk that no other run overlaps is shared, without being read if it is spilled. The result does not depend on the budgets.
 */
public final class Merger {
    /** What sharing a chunk counts for, in rows. */
    private static final int SHARED_CHUNK_WORK = 16;

    private static final int UNKNOWN = Integer.MIN_VALUE;

    private final RowOrder order;
    /** A binary heap, by current row, while it has more than two. */
    private final RunCursor[] heap;

    private final Splicer splicer;
    private final ArrayDeque<Chunk> merged = new ArrayDeque<>(2);
    private int heapSize;

    /** Of the last two runs' current rows, if finding the end of a stretch has shown it. */
    private int nextComparison = UNKNOWN;

    /** Whether the result is being taken as it is made, so that the pager need not hear of it. */
    private boolean streaming;

    public Merger(RowOrder order, List<Run> runs) {
        this.order = order;
        this.splicer = new Splicer(order.types());
        this.heap = new RunCursor[runs.size()];
        for (Run run : runs) {
            order.check(run);
            if (!run.isEmpty()) {
                heap[heapSize++] = new RunCursor(run);
            }
        }
        for (int index = heapSize / 2 - 1; index >= 0; index--) {
            siftDown(index);
        }
    }

    public boolean isDone() {
        return heapSize == 0;
    }

    /** Merges about {@code budgetRows} more rows, overrunning by at most a batch, and returns the work that it did. */
    public long advance(long budgetRows) {
        long work = 0;
        while (heapSize > 0 && work < budgetRows) {
            work += step();
        }
        return work;
    }

    /** Takes the next batch of the result, merging only as far as that needs. Null at the end. */
    public @Nullable Batch nextBatch() {
        streaming = true;
        while (heapSize > 0 && merged.isEmpty()) {
            step();
        }
        Chunk chunk = merged.poll();
        return chunk == null ? null : chunk.batch();
    }

    /** Does what remains, and gives all that {@link #nextBatch()} has not taken. */
    public Run finish() {
        streaming = false;
        advance(Long.MAX_VALUE);
        return new Run(order, new ArrayList<>(merged));
    }

    private int step() {
        RunCursor least = heap[0];
        int work;
        if (heapSize == 1) {
            work = copy(least, least.chunk().size());
            restoreHeap();
        } else if (heapSize == 2) {
            work = stepOfTwo();
        } else {
            RunCursor second = heap[2].compareRows(heap[1]) < 0 ? heap[2] : heap[1];
            if (least.compareRows(second) < 0) {
                work = copy(least, least.endOfRowsBefore(second));
                restoreHeap();
            } else {
                work = consolidate();
            }
        }
        if (splicer.isFull() || heapSize == 0) {
            flush();
        }
        return work;
    }

    /** Most merges are of two runs. Those are not kept in order, which spares most of the comparisons. */
    private int stepOfTwo() {
        RunCursor one = heap[0];
        RunCursor other = heap[1];
        int comparison = nextComparison == UNKNOWN ? one.compareRows(other) : nextComparison;
        nextComparison = UNKNOWN;
        int work;
        if (comparison != 0) {
            RunCursor least = comparison < 0 ? one : other;
            int end = least.endOfRowsBefore(comparison < 0 ? other : one);
            work = copy(least, end);
            if (least.comparisonAtEnd() >= 0 && least.row() == end) {
                nextComparison = Integer.signum(least.comparisonAtEnd()) * -Integer.signum(comparison);
            }
        } else {
            long diff = Math.addExact(one.diff(), other.diff());
            if (diff != 0) {
                splicer.add(one.batch(), one.row(), diff);
            }
            one.next();
            other.next();
            work = 2;
        }
        if (other.isDone()) {
            heapSize--;
        }
        if (one.isDone()) {
            heap[0] = other;
            heapSize--;
        }
        return work;
    }

    private int copy(RunCursor least, int end) {
        int start = least.row();
        int work;
        if (start == 0 && end == least.chunk().size() && least.chunk().isLarge()) {
            flush();
            merged.add(least.chunk());
            least.moveTo(end);
            work = SHARED_CHUNK_WORK;
        } else {
            int reached = splicer.addSome(least.batch(), start, end);
            least.moveTo(reached);
            work = reached - start;
        }
        return work;
    }

    private int consolidate() {
        Batch batch = heap[0].batch();
        int row = heap[0].row();
        long diff = 0;
        int copies = 0;
        do {
            diff = Math.addExact(diff, heap[0].diff());
            heap[0].next();
            restoreHeap();
            copies++;
        } while (heapSize > 0 && (copies == 1 || order.compare(heap[0].batch(), heap[0].row(), batch, row) == 0));
        if (diff != 0) {
            splicer.add(batch, row, diff);
        }
        return copies;
    }

    private void flush() {
        if (!splicer.isEmpty()) {
            Batch rows = splicer.take();
            merged.add(streaming ? new Chunk(order, rows) : Chunk.of(order, rows));
        }
    }

    private void restoreHeap() {
        if (heap[0].isDone()) {
            heap[0] = heap[--heapSize];
        }
        siftDown(0);
    }

    private void siftDown(int start) {
        RunCursor moving = heap[start];
        int index = start;
        for (int child = 2 * index + 1; child < heapSize; child = 2 * index + 1) {
            if (child + 1 < heapSize && heap[child + 1].compareRows(heap[child]) < 0) {
                child++;
            }
            if (moving.compareRows(heap[child]) <= 0) {
                break;
            }
            heap[index] = heap[child];
            index = child;
        }
        heap[index] = moving;
    }
}
