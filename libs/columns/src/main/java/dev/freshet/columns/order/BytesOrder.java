package dev.freshet.columns.order;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Unsigned bytes, which for UTF-8 is the order of code points. */
final class BytesOrder implements ValueOrder {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        BytesColumn first = (BytesColumn) left;
        BytesColumn second = (BytesColumn) right;
        return Arrays.compareUnsigned(
                first.bytes(),
                first.start(leftRow),
                first.end(leftRow),
                second.bytes(),
                second.start(rightRow),
                second.end(rightRow));
    }

    @Override
    public long prefix(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return firstWord(values.bytes(), values.start(row), values.end(row));
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return true;
    }

    /** The first eight bytes, padded with zeros, as a long whose signed order is their unsigned order. */
    static long firstWord(byte[] bytes, int from, int to) {
        int length = to - from;
        long word = 0;
        if (bytes.length - from >= Long.BYTES) {
            word = (long) WORD.get(bytes, from);
            if (length < Long.BYTES) {
                word &= ~(-1L >>> (Byte.SIZE * length));
            }
        } else {
            for (int index = 0; index < length; index++) {
                word |= (bytes[from + index] & 0xFFL) << (Long.SIZE - Byte.SIZE * (index + 1));
            }
        }
        return word ^ Long.MIN_VALUE;
    }
}
