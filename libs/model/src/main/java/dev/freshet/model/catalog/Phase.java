package dev.freshet.model.catalog;

import org.jspecify.annotations.Nullable;

/** Where an object is in its life. Names lead only to live objects, while workers maintain all. */
public sealed interface Phase {
    Phase LIVE = new Live();

    /**
     * Getting ready for a transaction that has not taken effect.
     *
     * @param lifetimeMicros how long after it was staged it counts as abandoned
     */
    record Staged(long lifetimeMicros) implements Phase {}

    record Live() implements Phase {}

    /**
     * Replaced or dropped, and kept for the times before that. A retired view may outlast its inputs.
     *
     * @param successor the relation that took its name; absent if it was dropped
     */
    record Retired(@Nullable Long successor) implements Phase {}
}
