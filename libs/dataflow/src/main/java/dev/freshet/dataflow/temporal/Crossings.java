package dev.freshet.dataflow.temporal;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Values from which on a row counts {@code diff} more times. */
final class Crossings {
    private int[] rows = new int[16];
    private long[] values = new long[16];
    private long[] diffs = new long[16];
    private int size;

    void add(int row, long value, long diff) {
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
            diffs = Arrays.copyOf(diffs, 2 * size);
        }
        rows[size] = row;
        values[size] = value;
        diffs[size++] = diff;
    }

    int size() {
        return size;
    }

    int row(int index) {
        return rows[index];
    }

    long value(int index) {
        return values[index];
    }

    long diff(int index) {
        return diffs[index];
    }

    LongColumn copyValues(long shift) {
        long[] shifted = new long[size];
        Arrays.setAll(shifted, index -> values[index] + shift);
        return LongColumn.of(shifted);
    }

    /** For each crossing, its row of {@code source} and then its value. */
    Batch copyRows(Batch source) {
        List<Column> columns = new ArrayList<>(source.gather(rows, size).columns());
        columns.add(copyValues(0));
        return new Batch(columns, Arrays.copyOf(diffs, size), size);
    }
}
