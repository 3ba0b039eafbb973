package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bulk of a collection's first contents, whose bytes are in the store and wait for the commit that starts it. */
public final class WrittenAhead {
    /** For a collection whose first commit brings all its contents. */
    public static final WrittenAhead NOTHING = new WrittenAhead(List.of(), List.of());

    private final List<NewBatch> batches;

    /** What the batches hold, unless that is too large to keep for a reader. */
    private final @Nullable List<Delta> contents;

    WrittenAhead(List<NewBatch> batches, @Nullable List<Delta> contents) {
        this.contents = contents;
        this.batches = List.copyOf(batches);
    }

    @Nullable
    List<Delta> contents() {
        return contents;
    }

    List<NewBatch> batches() {
        return batches;
    }
}
