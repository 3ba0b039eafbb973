package dev.freshet.columns.vector;

import dev.freshet.columns.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects rows into one batch: whole from other batches, or a value per column followed by {@link #endRow}. */
public final class BatchBuilder {
    private final ColumnBuilder[] columns;
    private long[] diffs;
    private int size;

    public BatchBuilder(List<Type> types, int expectedSize) {
        columns = new ColumnBuilder[types.size()];
        for (int index = 0; index < columns.length; index++) {
            columns[index] = ColumnBuilder.of(types.get(index).layout(), expectedSize);
        }
        diffs = new long[expectedSize];
    }

    public int size() {
        return size;
    }

    public ColumnBuilder column(int index) {
        return columns[index];
    }

    public void endRow(long diff) {
        reserve(1);
        diffs[size++] = diff;
    }

    public void append(Batch source, int row, long diff) {
        for (int index = 0; index < columns.length; index++) {
            columns[index].append(source.column(index), row);
        }
        endRow(diff);
    }

    public void appendRange(Batch source, int from, int to) {
        for (int index = 0; index < columns.length; index++) {
            columns[index].appendRange(source.column(index), from, to);
        }
        reserve(to - from);
        System.arraycopy(source.diffs(), from, diffs, size, to - from);
        size += to - from;
    }

    public Batch build() {
        List<Column> built = new ArrayList<>(columns.length);
        for (ColumnBuilder column : columns) {
            built.add(column.build());
        }
        return new Batch(built, size == diffs.length ? diffs : Arrays.copyOf(diffs, size), size);
    }

    private void reserve(int more) {
        if (size + more > diffs.length) {
            diffs = Arrays.copyOf(diffs, Math.max(size + more, Math.max(8, diffs.length * 2)));
        }
    }
}
