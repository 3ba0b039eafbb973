package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;

/** Sorted rows, cut wherever the first columns of their key change: into partitions, or into groups of peers. */
final class Segments {
    private final int[] segments;
    private final int[] starts;

    Segments(Batch rows, RowOrder order, int keyLength) {
        segments = new int[rows.size()];
        starts = new int[rows.size() + 1];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            if (row == 0 || order.compareKeys(keyLength, rows, row - 1, rows, row) != 0) {
                starts[count++] = row;
            }
            segments[row] = count - 1;
        }
        starts[count] = rows.size();
    }

    /** The number of a row's segment. */
    int of(int row) {
        return segments[row];
    }

    /** The first row of a segment, or the end of all rows for the one after the last. */
    int startOf(int segment) {
        return starts[segment];
    }

    /** The first row of a row's segment. */
    int start(int row) {
        return starts[segments[row]];
    }

    /** The row after a row's segment. */
    int end(int row) {
        return starts[segments[row] + 1];
    }
}
