package dev.freshet.columns.vector;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values of 64 bits: booleans, integers, the bits of floats, dates and times. */
public final class LongColumn extends Column {
    private final long[] values;

    public LongColumn(long[] values, boolean @Nullable [] nulls, int size) {
        super(size, nulls);
        Objects.checkFromIndexSize(0, size, values.length);
        this.values = values;
    }

    public static LongColumn of(long... values) {
        return new LongColumn(values, null, values.length);
    }

    public long get(int row) {
        return values[row];
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(values[row]);
    }

    public long[] values() {
        return values;
    }

    @Override
    int compareValues(int row, Column other, int otherRow) {
        return Long.compare(values[row], ((LongColumn) other).values[otherRow]);
    }

    @Override
    public Builder newBuilder(int expectedSize) {
        return new Builder(expectedSize);
    }

    @Override
    public long retainedBytes() {
        return 8L * values.length + maskBytes();
    }

    /** Builds a {@link LongColumn}. */
    public static final class Builder extends ColumnBuilder {
        private long[] values;

        public Builder(int expectedSize) {
            super(expectedSize);
            values = new long[expectedSize];
        }

        public void appendLong(long value) {
            reserve(1);
            values[size++] = value;
        }

        public void appendDouble(double value) {
            appendLong(Double.doubleToLongBits(value));
        }

        @Override
        public void appendNull() {
            reserve(1);
            markNull(size++);
        }

        @Override
        public void append(Column source, int row) {
            if (source.isNull(row)) {
                appendNull();
            } else {
                appendLong(((LongColumn) source).values[row]);
            }
        }

        @Override
        public void appendRange(Column source, int from, int to) {
            reserve(to - from);
            markNulls(source, from, to);
            System.arraycopy(((LongColumn) source).values, from, values, size, to - from);
            size += to - from;
        }

        @Override
        public void appendRows(Column source, int[] rows, int from, int to) {
            reserve(to - from);
            long[] sourceValues = ((LongColumn) source).values;
            int next = size;
            size += to - from;
            if (isPlainGather(source, rows, from, to)) {
                for (int index = from; index < to; index++) {
                    values[next + index - from] = sourceValues[rows[index]];
                }
                return;
            }
            for (int index = from; index < to; index++, next++) {
                int row = rows[index];
                if (row < 0 || source.isNull(row)) {
                    markNull(next);
                } else {
                    values[next] = sourceValues[row];
                }
            }
        }

        @Override
        public LongColumn build() {
            trim();
            return new LongColumn(values, nulls, size);
        }

        @Override
        void resize(int newCapacity) {
            values = Arrays.copyOf(values, newCapacity);
        }
    }
}
