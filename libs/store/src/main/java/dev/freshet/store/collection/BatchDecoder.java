package dev.freshet.store.collection;

import dev.freshet.store.format.Section;
import java.util.List;

/**
 * Makes something of one stored batch. Rows that cannot be the collection's end it with an
 * {@link IllegalArgumentException} or a {@link ClassCastException}.
 */
interface BatchDecoder<T> {
    /** Takes the batch's next section. */
    void add(Section section);

    /** Of all the sections so far. */
    long updateCount();

    List<T> finish();
}
