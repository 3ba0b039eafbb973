package dev.freshet.columns.vector;

import dev.freshet.columns.type.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects one column's values. It gives its arrays to the column, so it is not used after {@link #build()}. */
public abstract sealed class ColumnBuilder permits LongColumn.Builder, BytesColumn.Builder, NumericColumn.Builder {
    int size;
    boolean @Nullable [] nulls;
    private int capacity;

    ColumnBuilder(int capacity) {
        this.capacity = capacity;
    }

    public static ColumnBuilder of(Layout layout, int expectedSize) {
        return switch (layout) {
            case LONG -> new LongColumn.Builder(expectedSize);
            case BYTES -> new BytesColumn.Builder(expectedSize);
            case NUMERIC -> new NumericColumn.Builder(expectedSize);
        };
    }

    public final int size() {
        return size;
    }

    public abstract void appendNull();

    /** Appends one value of a column of the same layout. */
    public abstract void append(Column source, int row);

    public abstract void appendRange(Column source, int from, int to);

    /** Appends the values at {@code rows[from..to)}. A negative row gives NULL. */
    public abstract void appendRows(Column source, int[] rows, int from, int to);

    public abstract Column build();

    abstract void resize(int newCapacity);

    final void reserve(int more) {
        if (size + more > capacity) {
            setCapacity(Math.max(size + more, Math.max(8, capacity * 2)));
        }
    }

    /** Columns live long, so spare room is given back. */
    final void trim() {
        if (capacity - size > size / 8) {
            setCapacity(size);
        }
    }

    final int capacity() {
        return capacity;
    }

    final void markNull(int row) {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[row] = true;
    }

    /** Whether some rows of a column give no NULL, so that copying them needs no test for each. */
    static boolean isPlainGather(Column source, int[] rows, int from, int to) {
        int signs = source.nulls == null ? 0 : -1;
        for (int index = from; index < to; index++) {
            signs |= rows[index];
        }
        return signs >= 0;
    }

    /** Marks the NULLs of a range that is about to be appended. */
    final void markNulls(Column source, int from, int to) {
        boolean[] mask = source.nulls;
        if (mask != null) {
            for (int row = from; row < to; row++) {
                if (mask[row]) {
                    markNull(size + row - from);
                }
            }
        }
    }

    private void setCapacity(int newCapacity) {
        capacity = newCapacity;
        if (nulls != null) {
            nulls = Arrays.copyOf(nulls, newCapacity);
        }
        resize(newCapacity);
    }
}
