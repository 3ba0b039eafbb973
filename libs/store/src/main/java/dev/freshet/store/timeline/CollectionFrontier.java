package dev.freshet.store.timeline;

import dev.freshet.columns.error.FreshetException;
import org.jspecify.annotations.Nullable;

/**
 * The times at which a collection can be read: from {@code since} up to but not including {@code upper}. Until it
 * starts, both are 0, as is {@code lastChange}.
 *
 * @param end when a view was retired, which its upper never passes; else {@link Long#MAX_VALUE}
 * @param lastChange the last time at which it changed, its start included
 * @param snapshotFinished whether this is a mirror with a finished snapshot waiting for transform
 * @param failure set on a mirror whose table can no longer be followed, and on a view whose owner cannot go on
 */
public record CollectionFrontier(
        long createdAt,
        long since,
        long upper,
        long end,
        long lastChange,
        boolean snapshotFinished,
        @Nullable Failure failure) {
    /** Reads of the mirror's subsources, and of views on them, must fail with {@code error} from {@code time} on. */
    public record Failure(long time, FreshetException error) {}

    public boolean started() {
        return upper > 0;
    }

    /** Whether this is a retired view with nothing more to write. One that has not started never will. */
    public boolean finished() {
        return end < Long.MAX_VALUE && (upper >= end || !started());
    }
}
