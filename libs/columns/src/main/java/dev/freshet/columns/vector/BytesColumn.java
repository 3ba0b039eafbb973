package dev.freshet.columns.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values of any length, end to end in one array: value {@code i} is {@code bytes[offsets[i]..offsets[i + 1])}. */
public final class BytesColumn extends Column {
    /** The room that {@link #copyBytes} may overwrite after what it copies. */
    public static final int SPARE_BYTES = 2 * Long.BYTES;

    private final byte[] bytes;
    private final int[] offsets;

    public BytesColumn(byte[] bytes, int[] offsets, boolean @Nullable [] nulls, int size) {
        super(size, nulls);
        Objects.checkFromToIndex(offsets[0], offsets[size], bytes.length);
        this.bytes = bytes;
        this.offsets = offsets;
    }

    public static BytesColumn of(@Nullable String... values) {
        Builder builder = new Builder(values.length);
        for (String value : values) {
            builder.appendString(value);
        }
        return builder.build();
    }

    public byte[] bytes() {
        return bytes;
    }

    public int[] offsets() {
        return offsets;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    /** The first eight of some of its {@link #bytes()}, padded with zeros, as a long whose signed order is theirs. */
    public long prefix(int from, int to) {
        return Words.first(bytes, from, to) ^ Long.MIN_VALUE;
    }

    public String copyString(int row) {
        return new String(bytes, start(row), length(row), UTF_8);
    }

    /** Copies the values of some rows, end to end, and returns where they end in the target. */
    public int copyBytes(int fromRow, int toRow, byte[] target, int at) {
        int length = offsets[toRow] - offsets[fromRow];
        Words.copyAhead(bytes, offsets[fromRow], target, at, length);
        return at + length;
    }

    @Override
    int compareValues(int row, Column other, int otherRow) {
        BytesColumn that = (BytesColumn) other;
        if (length(row) <= Long.BYTES && that.length(otherRow) <= Long.BYTES) {
            int order =
                    Long.compare(prefix(start(row), end(row)), that.prefix(that.start(otherRow), that.end(otherRow)));
            return order != 0 ? order : length(row) - that.length(otherRow);
        }
        return Arrays.compareUnsigned(
                bytes, start(row), end(row), that.bytes, that.start(otherRow), that.end(otherRow));
    }

    @Override
    public Builder newBuilder(int expectedSize) {
        return new Builder(expectedSize);
    }

    @Override
    public long retainedBytes() {
        return bytes.length + 4L * offsets.length + maskBytes();
    }

    /** Builds a {@link BytesColumn}. A value is appended whole, or written in parts and then ended. */
    public static final class Builder extends ColumnBuilder {
        private static final int MAX_BYTES = Integer.MAX_VALUE - 8;
        private static final int SAMPLE_VALUES = 32;
        private static final int MOST_GUESSED_BYTES = 256 << 10;

        private byte[] bytes = {};
        private int[] offsets;
        private int byteCount;

        public Builder(int expectedSize) {
            super(expectedSize);
            offsets = new int[expectedSize + 1];
        }

        public int byteCount() {
            return byteCount;
        }

        public void appendBytes(byte[] source, int from, int to) {
            write(source, from, to);
            endValue();
        }

        public void appendString(@Nullable String value) {
            if (value == null) {
                appendNull();
            } else {
                byte[] encoded = value.getBytes(UTF_8);
                appendBytes(encoded, 0, encoded.length);
            }
        }

        public void write(byte value) {
            reserveBytes(1);
            bytes[byteCount++] = value;
        }

        public void write(byte[] source, int from, int to) {
            reserveBytes(to - from);
            System.arraycopy(source, from, bytes, byteCount, to - from);
            byteCount += to - from;
        }

        /** Writes text that is known to be ASCII. */
        public void writeAscii(String text) {
            reserveBytes(text.length());
            for (int index = 0; index < text.length(); index++) {
                bytes[byteCount++] = (byte) text.charAt(index);
            }
        }

        /** Writes the last {@code width} decimal digits of a number, with leading zeros and without its sign. */
        public void writeDigits(long number, int width) {
            reserveBytes(width);
            long rest = number;
            for (int index = byteCount + width - 1; index >= byteCount; index--) {
                bytes[index] = (byte) ('0' + Math.abs(rest % 10));
                rest /= 10;
            }
            byteCount += width;
        }

        /** Makes one value of all that was written since the last one. */
        public void endValue() {
            reserve(1);
            offsets[++size] = byteCount;
        }

        /** Forgets all that was written since the last value. */
        public void discardValue() {
            byteCount = offsets[size];
        }

        /** Appends NULL in place of anything written since the last value. */
        @Override
        public void appendNull() {
            discardValue();
            endValue();
            markNull(size - 1);
        }

        @Override
        public void append(Column source, int row) {
            if (source.isNull(row)) {
                appendNull();
            } else {
                BytesColumn column = (BytesColumn) source;
                appendBytes(column.bytes, column.start(row), column.end(row));
            }
        }

        @Override
        public void appendRange(Column source, int from, int to) {
            BytesColumn column = (BytesColumn) source;
            reserve(to - from);
            markNulls(source, from, to);
            int shift = byteCount - column.offsets[from];
            write(column.bytes, column.offsets[from], column.offsets[to]);
            for (int row = from; row < to; row++) {
                offsets[++size] = column.offsets[row + 1] + shift;
            }
        }

        @Override
        public void appendRows(Column source, int[] rows, int from, int to) {
            BytesColumn column = (BytesColumn) source;
            reserve(to - from);
            long total = 0;
            for (int index = from; index < to; index++) {
                total += rows[index] < 0 ? 0 : column.length(rows[index]);
            }
            reserveBytes(total + SPARE_BYTES);
            int end = byteCount;
            int next = size;
            for (int index = from; index < to; index++) {
                int row = rows[index];
                if (row < 0 || source.isNull(row)) {
                    markNull(next);
                } else {
                    int length = column.length(row);
                    Words.copyAhead(column.bytes, column.start(row), bytes, end, length);
                    end += length;
                }
                offsets[++next] = end;
            }
            byteCount = end;
            size = next;
        }

        @Override
        public BytesColumn build() {
            trim();
            boolean wasteful = bytes.length - byteCount > byteCount / 8 + SPARE_BYTES;
            return new BytesColumn(wasteful ? Arrays.copyOf(bytes, byteCount) : bytes, offsets, nulls, size);
        }

        /** Makes room for {@code more} bytes at once, for a caller that knows how many are coming. */
        public void reserveBytes(long more) {
            long needed = byteCount + more;
            if (needed > bytes.length) {
                grow(needed);
            }
        }

        /** Once a few values are known, it makes room for all that are expected, which spares most of the copying. */
        private void grow(long needed) {
            long doubled = Math.min(MAX_BYTES, Math.max(32, 2L * bytes.length));
            long expected =
                    size < SAMPLE_VALUES ? 0 : Math.min((long) byteCount * capacity() / size, MOST_GUESSED_BYTES);
            bytes = Arrays.copyOf(
                    bytes, Math.toIntExact(Math.max(needed, Math.max(doubled, expected + expected / 16))));
        }

        @Override
        void resize(int newCapacity) {
            offsets = Arrays.copyOf(offsets, newCapacity + 1);
        }
    }
}
