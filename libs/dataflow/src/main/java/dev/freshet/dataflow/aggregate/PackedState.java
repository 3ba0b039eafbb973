package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.BytesColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads and writes the numbers in a group's packed state, each in as few bytes as it needs. It is never stored. */
final class PackedState {
    private static final int DIGIT_BITS = 7;
    private static final int DIGIT_MASK = 0x7F;
    private static final int MORE = 0x80;

    private final BytesColumn states;
    private int position;

    PackedState(BytesColumn states) {
        this.states = states;
    }

    static void writeLong(long value, BytesColumn.Builder out) {
        long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
        while ((rest & ~DIGIT_MASK) != 0) {
            out.write((byte) (rest | MORE));
            rest >>>= DIGIT_BITS;
        }
        out.write((byte) rest);
    }

    static void writeDecimal(@Nullable BigDecimal value, BytesColumn.Builder out) {
        if (value == null || value.signum() == 0) {
            writeLong(0, out);
            return;
        }
        byte[] digits = value.unscaledValue().toByteArray();
        writeLong(digits.length, out);
        writeLong(value.scale(), out);
        out.write(digits, 0, digits.length);
    }

    void moveTo(int row) {
        position = states.start(row);
    }

    long readLong() {
        byte[] bytes = states.bytes();
        long value = 0;
        int shift = 0;
        byte next;
        do {
            next = bytes[position++];
            value |= (long) (next & DIGIT_MASK) << shift;
            shift += DIGIT_BITS;
        } while ((next & MORE) != 0);
        return (value >>> 1) ^ -(value & 1);
    }

    /** Null for zero. */
    @Nullable
    BigDecimal readDecimal() {
        int length = (int) readLong();
        if (length == 0) {
            return null;
        }
        int scale = (int) readLong();
        position += length;
        return new BigDecimal(new BigInteger(states.bytes(), position - length, length), scale);
    }
}
