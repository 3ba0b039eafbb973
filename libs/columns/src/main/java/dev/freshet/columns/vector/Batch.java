package dev.freshet.columns.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Rows in columns, each with a diff: how many copies of it come (positive) or go (negative). A batch promises no order,
 * and may hold one row several times. It is immutable and shares its arrays, as a {@link Column} does.
 */
public final class Batch {
    /** The number of rows that producers aim for, so that a batch's columns stay in the processor's cache. */
    public static final int TARGET_ROWS = 4096;

    private final Column[] columns;
    private final long[] diffs;
    private final int size;

    public Batch(List<? extends Column> columns, long[] diffs, int size) {
        Objects.checkFromIndexSize(0, size, diffs.length);
        for (Column column : columns) {
            if (column.size() != size) {
                throw new IllegalArgumentException("a column of " + column.size() + " rows in a batch of " + size);
            }
        }
        this.columns = columns.toArray(new Column[0]);
        this.diffs = diffs;
        this.size = size;
    }

    /** One copy of each row. */
    public static Batch inserting(List<? extends Column> columns, int size) {
        long[] diffs = new long[size];
        Arrays.fill(diffs, 1);
        return new Batch(columns, diffs, size);
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int width() {
        return columns.length;
    }

    public Column column(int index) {
        return columns[index];
    }

    public List<Column> columns() {
        return List.of(columns);
    }

    public long diff(int row) {
        return diffs[row];
    }

    public long[] diffs() {
        return diffs;
    }

    public long diffSum() {
        long sum = 0;
        for (int row = 0; row < size; row++) {
            sum += diffs[row];
        }
        return sum;
    }

    /** The same diffs on other columns. */
    public Batch withColumns(List<? extends Column> newColumns) {
        return new Batch(newColumns, diffs, size);
    }

    public Batch project(List<Integer> indexes) {
        List<Column> projected = new ArrayList<>(indexes.size());
        for (int index : indexes) {
            projected.add(columns[index]);
        }
        return withColumns(projected);
    }

    public Batch negate() {
        long[] negated = new long[size];
        for (int row = 0; row < size; row++) {
            negated[row] = -diffs[row];
        }
        return new Batch(columns(), negated, size);
    }

    /** The first {@code count} of {@code rows}, in that order. */
    public Batch gather(int[] rows, int count) {
        List<Column> gathered = new ArrayList<>(columns.length);
        for (Column column : columns) {
            gathered.add(column.gather(rows, count));
        }
        long[] gatheredDiffs = new long[count];
        for (int index = 0; index < count; index++) {
            gatheredDiffs[index] = diffs[rows[index]];
        }
        return new Batch(gathered, gatheredDiffs, count);
    }

    public Batch copyRange(int from, int to) {
        List<Column> copied = new ArrayList<>(columns.length);
        for (Column column : columns) {
            copied.add(column.copyRange(from, to));
        }
        return new Batch(copied, Arrays.copyOfRange(diffs, from, to), to - from);
    }

    public long retainedBytes() {
        long bytes = 8L * diffs.length;
        for (Column column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
