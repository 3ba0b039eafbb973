package dev.freshet.columns.vector;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decimals, each with its own scale. One whose digits fit a long and whose scale is at most {@link #MAX_NARROW_SCALE}
 * is always narrow: {@code unscaled / 10^scale}. For any other value the scale is one of the negative markers.
 */
public final class NumericColumn extends Column {
    public static final byte MAX_NARROW_SCALE = Byte.MAX_VALUE;
    public static final byte WIDE = -1;
    public static final byte NEGATIVE_INFINITY = -2;
    public static final byte POSITIVE_INFINITY = -3;
    public static final byte NAN = -4;

    private final long[] unscaled;
    private final byte[] scales;
    private final BigDecimal @Nullable [] wide;

    /** Two more than {@link #sharedScale()}, once that is known. Threads that race find the same. */
    private int knownScale;

    public NumericColumn(
            long[] unscaled, byte[] scales, BigDecimal @Nullable [] wide, boolean @Nullable [] nulls, int size) {
        super(size, nulls);
        Objects.checkFromIndexSize(0, size, Math.min(unscaled.length, scales.length));
        this.unscaled = unscaled;
        this.scales = scales;
        this.wide = wide;
    }

    /** Narrow values of one scale. */
    public static NumericColumn ofScale(long[] unscaled, int scale) {
        byte[] scales = new byte[unscaled.length];
        Arrays.fill(scales, (byte) Objects.checkIndex(scale, MAX_NARROW_SCALE + 1));
        NumericColumn column = new NumericColumn(unscaled, scales, null, null, unscaled.length);
        column.knownScale = scale + 2;
        return column;
    }

    /** The scale of every value, if there are some, and all are narrow and have the same. Otherwise negative. */
    public int sharedScale() {
        int known = knownScale;
        if (known == 0) {
            // Each scale is compared with the next.
            boolean shared = size > 0 && nulls == null && Arrays.equals(scales, 0, size - 1, scales, 1, size);
            known = Math.max(shared ? scales[0] : -1, -1) + 2;
            knownScale = known;
        }
        return known - 2;
    }

    public long[] unscaled() {
        return unscaled;
    }

    public byte[] scales() {
        return scales;
    }

    public boolean isNarrow(int row) {
        return scales[row] >= 0;
    }

    public boolean isFinite(int row) {
        return scales[row] >= WIDE;
    }

    /** A finite value. Its scale is never negative. */
    public BigDecimal copyDecimal(int row) {
        return isNarrow(row) ? BigDecimal.valueOf(unscaled[row], scales[row]) : wide(row);
    }

    private BigDecimal wide(int row) {
        return Objects.requireNonNull(wide, "not a finite value")[row];
    }

    @Override
    int compareValues(int row, Column other, int otherRow) {
        NumericColumn that = (NumericColumn) other;
        if (scales[row] != that.scales[otherRow]) {
            return Byte.compare(scales[row], that.scales[otherRow]);
        }
        if (isNarrow(row)) {
            return Long.compare(unscaled[row], that.unscaled[otherRow]);
        }
        if (!isFinite(row)) {
            return 0;
        }
        int byScale = Integer.compare(wide(row).scale(), that.wide(otherRow).scale());
        return byScale != 0 ? byScale : wide(row).compareTo(that.wide(otherRow));
    }

    @Override
    public Builder newBuilder(int expectedSize) {
        return new Builder(expectedSize);
    }

    @Override
    public long retainedBytes() {
        return 9L * unscaled.length + maskBytes() + (wide == null ? 0 : 100L * wide.length);
    }

    /** Builds a {@link NumericColumn}. */
    public static final class Builder extends ColumnBuilder {
        private long[] unscaled;
        private byte[] scales;
        private BigDecimal @Nullable [] wide;

        public Builder(int expectedSize) {
            super(expectedSize);
            unscaled = new long[expectedSize];
            scales = new byte[expectedSize];
        }

        public void appendNarrow(long digits, int scale) {
            Objects.checkIndex(scale, MAX_NARROW_SCALE + 1);
            put(digits, (byte) scale);
        }

        /** Appends {@link #NAN} or one of the infinities. */
        public void appendSpecial(byte marker) {
            if (marker >= WIDE || marker < NAN) {
                throw new IllegalArgumentException("not a special value: " + marker);
            }
            put(0, marker);
        }

        public void appendDecimal(BigDecimal value) {
            BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
            BigInteger digits = plain.unscaledValue();
            if (digits.bitLength() < Long.SIZE && plain.scale() <= MAX_NARROW_SCALE) {
                put(digits.longValue(), (byte) plain.scale());
            } else {
                putWide(plain);
            }
        }

        @Override
        public void appendNull() {
            reserve(1);
            markNull(size++);
        }

        @Override
        public void append(Column source, int row) {
            NumericColumn column = (NumericColumn) source;
            if (source.isNull(row)) {
                appendNull();
            } else if (column.scales[row] == WIDE) {
                putWide(column.wide(row));
            } else {
                put(column.unscaled[row], column.scales[row]);
            }
        }

        @Override
        public void appendRange(Column source, int from, int to) {
            NumericColumn column = (NumericColumn) source;
            reserve(to - from);
            if (column.wide != null) {
                for (int row = from; row < to; row++) {
                    append(source, row);
                }
                return;
            }
            markNulls(source, from, to);
            System.arraycopy(column.unscaled, from, unscaled, size, to - from);
            System.arraycopy(column.scales, from, scales, size, to - from);
            size += to - from;
        }

        @Override
        public void appendRows(Column source, int[] rows, int from, int to) {
            NumericColumn column = (NumericColumn) source;
            reserve(to - from);
            if (column.wide == null && isPlainGather(source, rows, from, to)) {
                int shift = size - from;
                for (int index = from; index < to; index++) {
                    unscaled[index + shift] = column.unscaled[rows[index]];
                }
                if (column.sharedScale() >= 0) {
                    Arrays.fill(scales, size, to + shift, (byte) column.sharedScale());
                } else {
                    for (int index = from; index < to; index++) {
                        scales[index + shift] = column.scales[rows[index]];
                    }
                }
                size += to - from;
                return;
            }
            for (int index = from; index < to; index++) {
                if (rows[index] < 0) {
                    appendNull();
                } else {
                    append(source, rows[index]);
                }
            }
        }

        @Override
        public NumericColumn build() {
            trim();
            return new NumericColumn(unscaled, scales, wide, nulls, size);
        }

        private void put(long digits, byte scale) {
            reserve(1);
            unscaled[size] = digits;
            scales[size++] = scale;
        }

        private void putWide(BigDecimal value) {
            put(0, WIDE);
            if (wide == null) {
                wide = new BigDecimal[capacity()];
            }
            wide[size - 1] = value;
        }

        @Override
        void resize(int newCapacity) {
            unscaled = Arrays.copyOf(unscaled, newCapacity);
            scales = Arrays.copyOf(scales, newCapacity);
            if (wide != null) {
                wide = Arrays.copyOf(wide, newCapacity);
            }
        }
    }
}
