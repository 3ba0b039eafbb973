package dev.freshet.store.timeline;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads arrays of {@code bigint} that lie end to end, each as {@code array_send} gives it. None is empty. */
final class BinaryArrays {
    /** The number of dimensions, whether there are NULLs, and the elements' type. */
    private static final int BYTES_BEFORE_LENGTH = 12;

    private final ByteBuffer bytes;
    private int left;

    BinaryArrays(byte @Nullable [] bytes) {
        this.bytes = ByteBuffer.wrap(bytes == null ? new byte[0] : bytes);
    }

    /** Moves to the next array, if there is one, once all of the last has been read. */
    boolean nextArray() {
        if (!bytes.hasRemaining()) {
            return false;
        }
        left = bytes.getInt(bytes.position() + BYTES_BEFORE_LENGTH);
        // The length is followed by the lower bound.
        bytes.position(bytes.position() + BYTES_BEFORE_LENGTH + 2 * Integer.BYTES);
        return true;
    }

    long next(long ifNull) {
        left--;
        return bytes.getInt() < 0 ? ifNull : bytes.getLong();
    }

    /** The elements that are left of this array. */
    List<Long> rest() {
        List<Long> rest = new ArrayList<>(left);
        while (left > 0) {
            rest.add(next(0));
        }
        return rest;
    }
}
