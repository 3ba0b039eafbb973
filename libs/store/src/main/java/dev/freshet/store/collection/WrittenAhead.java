package dev.freshet.store.collection;

import java.util.List;

/** The bulk of a collection's first contents, whose bytes are in the store and wait for the commit that starts it. */
public final class WrittenAhead {
    /** For a collection whose first commit brings all its contents. */
    public static final WrittenAhead NOTHING = new WrittenAhead(List.of());

    private final List<NewBatch> batches;

    WrittenAhead(List<NewBatch> batches) {
        this.batches = List.copyOf(batches);
    }

    List<NewBatch> batches() {
        return batches;
    }
}
