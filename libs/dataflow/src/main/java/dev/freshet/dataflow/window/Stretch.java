package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.trace.Search;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive entries to compute: either whole partitions, or a part of one, which is open at the ends where the partition
 * goes on. At an open end there is a stored entry, whose carried values stand for all the rows beyond it.
 *
 * <p>Functions treat an open end as if the partition ended there, and say which rows each result depends on. A result is
 * right if they lie strictly inside.
 */
final class Stretch {
    final Batch rows;
    final boolean openStart;
    final boolean openEnd;
    final Segments partitions;
    final Failures failures;
    final Effort effort;
    private final RowOrder order;
    private final int[] firstNeeded;
    private final int[] lastNeeded;
    private @Nullable Segments peers;

    Stretch(Batch rows, Entries entries, boolean openStart, boolean openEnd, Effort effort) {
        this.rows = rows;
        this.openStart = openStart;
        this.openEnd = openEnd;
        this.order = entries.identity;
        this.partitions = new Segments(rows, order, entries.partitionKeys);
        this.failures = new Failures(rows.size());
        this.effort = effort;
        this.firstNeeded = Splicer.firstColumns(isOpen() ? rows.size() : 0);
        this.lastNeeded = firstNeeded.clone();
    }

    int size() {
        return rows.size();
    }

    boolean isOpen() {
        return openStart || openEnd;
    }

    Segments peers() {
        if (peers == null) {
            peers = new Segments(rows, order, order.key().size());
        }
        return peers;
    }

    /**
     * Notes that a row's result depends on all the entries from it to another place, which may lie outside. Of the places
     * that one function needs for one purpose, a later row's must not be earlier.
     */
    void needs(int row, long place) {
        if (isOpen()) {
            int inside = (int) Math.max(0, Math.min(size() - 1, place));
            firstNeeded[row] = Math.min(firstNeeded[row], inside);
            lastNeeded[row] = Math.max(lastNeeded[row], inside);
        }
    }

    /** The first row that depends on a given one or on any later. */
    int firstAffected(int changed) {
        return isOpen() ? Search.first(0, size(), row -> lastNeeded[row] >= changed) : 0;
    }

    /** The last row that depends on a given one or on any earlier. */
    int lastAffected(int changed) {
        return (isOpen() ? Search.first(0, size(), row -> firstNeeded[row] > changed) : size()) - 1;
    }

    boolean needsMoreBefore(int row) {
        return openStart && firstNeeded[row] == 0;
    }

    boolean needsMoreAfter(int row) {
        return openEnd && lastNeeded[row] == size() - 1;
    }

    /** What the first entry carries in a bigint column, if the start is open. */
    long carriedIn(int column, long otherwise) {
        return openStart ? ((LongColumn) rows.column(column)).get(0) : otherwise;
    }
}
