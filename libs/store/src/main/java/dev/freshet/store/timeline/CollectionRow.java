package dev.freshet.store.timeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the store holds of one collection's progress.
 *
 * @param nextChange the furthest that a view advances by itself: its inputs' next change, or its wake time
 * @param stored its upper is the stored one, which only a view has
 */
record CollectionRow(List<Long> inputs, long nextChange, CollectionFrontier stored) {
    CollectionFrontier frontier(long upper) {
        return with(upper, stored.lastChange(), stored.failure());
    }

    CollectionRow changedAt(long time) {
        return new CollectionRow(inputs, nextChange, with(stored.upper(), time, stored.failure()));
    }

    CollectionRow inputChangedAt(long time) {
        return new CollectionRow(inputs, Math.min(nextChange, Math.max(time, stored.upper())), stored);
    }

    /** A view's commit also clears its failure. */
    CollectionRow steppedTo(long upper, long next) {
        return new CollectionRow(inputs, next, with(upper, stored.lastChange(), null));
    }

    private CollectionFrontier with(long upper, long lastChange, CollectionFrontier.@Nullable Failure failure) {
        return new CollectionFrontier(
                stored.createdAt(),
                stored.since(),
                upper,
                stored.end(),
                lastChange,
                stored.snapshotFinished(),
                stored.fedBy(),
                stored.driftedAt(),
                failure);
    }
}
