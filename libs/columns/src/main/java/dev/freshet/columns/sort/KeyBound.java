package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import java.util.List;

/**
 * One end of a range of keys.
 *
 * @param key one row, with a column for each of the first few columns of a key. A NULL stands where NULLs sort.
 * @param inclusive whether the rows whose key starts with it are in the range
 */
public record KeyBound(Batch key, boolean inclusive) {
    /** No bound, at either end: every key starts with the empty one. */
    public static final KeyBound NONE = new KeyBound(Batch.inserting(List.of(), 1), true);

    public KeyBound {
        if (key.size() != 1) {
            throw new IllegalArgumentException("a bound of " + key.size() + " rows");
        }
    }
}
