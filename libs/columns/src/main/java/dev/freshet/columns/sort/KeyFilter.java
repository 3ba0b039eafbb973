package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import java.util.zip.CRC32C;

/** A Bloom filter of whole keys, whose equal values must be identical. Each key's bits lie in one word. */
final class KeyFilter {
    /** With four bits set for each key, about 1 in 60 absent keys passes. */
    private static final int KEYS_PER_WORD = 6;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final long[] words;

    KeyFilter(Batch keys) {
        words = new long[keys.size() / KEYS_PER_WORD + 1];
        for (int row = 0; row < keys.size(); row++) {
            long hash = hash(keys, row);
            words[word(hash)] |= bits(hash);
        }
    }

    boolean mayHave(Batch keys, int row) {
        long hash = hash(keys, row);
        return (~words[word(hash)] & bits(hash)) == 0;
    }

    long retainedBytes() {
        return (long) Long.BYTES * words.length;
    }

    private int word(long hash) {
        return (int) (((hash >>> 32) * words.length) >>> 32);
    }

    private static long bits(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
    }

    private static long hash(Batch keys, int row) {
        long hash = 0;
        for (int column = 0; column < keys.width(); column++) {
            hash = stir(stir(hash + digest(keys.column(column), row)));
        }
        return hash;
    }

    private static long stir(long value) {
        long spread = value * GOLDEN_RATIO;
        return spread ^ (spread >>> 32);
    }

    private static long digest(Column values, int row) {
        if (values.isNull(row)) {
            return 0;
        }
        if (values instanceof BytesColumn bytes) {
            CRC32C checksum = new CRC32C();
            checksum.update(bytes.bytes(), bytes.start(row), bytes.length(row));
            return checksum.getValue();
        }
        return ((LongColumn) values).get(row);
    }
}
