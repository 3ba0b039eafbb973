package dev.freshet.store.timeline;

import dev.freshet.columns.error.FreshetException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The times at which a collection can be read: from {@code since} up to but not including {@code upper}. Until it
 * starts, both are 0, as is {@code lastChange}.
 *
 * @param end when a relation was retired, which its upper never passes; else {@link Long#MAX_VALUE}
 * @param lastChange the last time at which it changed, its start included
 * @param snapshotFinished whether this is a mirror with a finished snapshot waiting for transform
 * @param fedBy the mirror whose changes a subsource gets; 0 until it starts, and from the commit that shows it broken
 * @param driftedAt when a mirror's names were last seen to be out of date, or 0 if they have been refreshed since
 * @param failure why a mirror is stale, or why a view's owner cannot go on
 */
public record CollectionFrontier(
        long createdAt,
        long since,
        long upper,
        long end,
        long lastChange,
        boolean snapshotFinished,
        long fedBy,
        long driftedAt,
        @Nullable Failure failure) {
    /** What went wrong, and the time from which it holds. */
    public record Failure(long time, FreshetException error) {
        /** Two readings of one failure are equal, though their exceptions are not. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Failure that
                    && time == that.time
                    && error.code() == that.error.code()
                    && error.detail().equals(that.error.detail());
        }

        @Override
        public int hashCode() {
            return Long.hashCode(time);
        }
    }

    public boolean started() {
        return upper > 0;
    }

    boolean differsOnlyInTimes(CollectionFrontier other) {
        return started() == other.started()
                && snapshotFinished == other.snapshotFinished
                && fedBy == other.fedBy
                && driftedAt == other.driftedAt
                && Objects.equals(failure, other.failure);
    }

    /** Whether this mirror no longer equals its table. That is for good: a successor takes its place. */
    public boolean stale() {
        return failure != null;
    }

    /** The earliest time at which this view may yet read its inputs. It never starts before its creation. */
    public long readsFrom() {
        if (finished()) {
            return Long.MAX_VALUE;
        }
        return started() ? upper - 1 : createdAt;
    }

    /** Whether this is a retired relation with nothing more to write. One that has not started never will. */
    public boolean finished() {
        return end < Long.MAX_VALUE && (upper >= end || !started());
    }
}
