package dev.freshet.columns.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Short stretches of bytes, eight at a time. For so few, the library's loops cost more to enter than to run. */
final class Words {
    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle NATIVE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Words() {}

    /** The first eight of some bytes, padded with zeros. */
    static long first(byte[] bytes, int from, int to) {
        int length = Math.max(0, to - from);
        if (from + Long.BYTES <= bytes.length) {
            long word = (long) BIG_ENDIAN.get(bytes, from);
            return length < Long.BYTES ? word & ~(-1L >>> (Byte.SIZE * length)) : word;
        }
        long word = 0;
        for (int index = 0; index < length; index++) {
            word |= (bytes[from + index] & 0xFFL) << (Long.SIZE - Byte.SIZE * (index + 1));
        }
        return word;
    }

    /** Copies bytes, and may overwrite up to 16 after them, which the target must have. */
    static void copyAhead(byte[] source, int from, byte[] target, int to, int length) {
        if (length <= 2 * Long.BYTES && from + 2 * Long.BYTES <= source.length) {
            NATIVE.set(target, to, (long) NATIVE.get(source, from));
            NATIVE.set(target, to + Long.BYTES, (long) NATIVE.get(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, to, length);
        }
    }
}
