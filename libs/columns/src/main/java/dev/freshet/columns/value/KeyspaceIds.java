package dev.freshet.columns.value;

import dev.freshet.columns.vector.BytesColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** Keyspace ids. An id is eight bytes; as a long, its first byte is the most significant, and it has no sign. */
public final class KeyspaceIds {
    private static final XXHash64 XX_HASH = XXHashFactory.safeInstance().hash64();

    private KeyspaceIds() {}

    /** The xxHash64 of a text with its least significant byte first, as Vitess's {@code xxhash} gives it. */
    public static long of(byte[] text, int from, int to) {
        return Long.reverseBytes(XX_HASH.hash(text, from, to - from, 0));
    }

    /** The id of each text. NULL counts as the empty text. */
    public static long[] of(BytesColumn texts) {
        long[] ids = new long[texts.size()];
        for (int row = 0; row < ids.length; row++) {
            int from = texts.start(row);
            ids[row] = of(texts.bytes(), from, texts.isNull(row) ? from : texts.end(row));
        }
        return ids;
    }

    /** The id made of the first eight of some bytes, with zeros for those that are missing. */
    public static long startingWith(byte[] prefix) {
        return ByteBuffer.wrap(Arrays.copyOf(prefix, Long.BYTES)).getLong();
    }

    /** Which of {@code count} equal shares of all ids holds this one. */
    public static int share(long id, int count) {
        // The high half of the unsigned product.
        return (int) (Math.multiplyHigh(id, count) + (id < 0 ? count : 0));
    }

    /** The ids as {@code bytea}. */
    public static BytesColumn toColumn(long[] ids) {
        ByteBuffer bytes = ByteBuffer.allocate(ids.length * Long.BYTES);
        bytes.asLongBuffer().put(ids);
        int[] offsets = new int[ids.length + 1];
        Arrays.setAll(offsets, row -> row * Long.BYTES);
        return new BytesColumn(bytes.array(), offsets, null, ids.length);
    }
}
