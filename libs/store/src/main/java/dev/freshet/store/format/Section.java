package dev.freshet.store.format;

import dev.freshet.columns.vector.Batch;
import java.util.List;

/** Batches with the same layouts, under a number that means something to the frame's owner. */
public record Section(long tag, List<Batch> batches) {
    public Section {
        batches = List.copyOf(batches);
        if (batches.isEmpty()) {
            throw new IllegalArgumentException("a section takes its layouts from its first batch");
        }
    }
}
