package dev.freshet.store.timeline;

import java.util.List;

/** One of the commits that every change passes through, as the process that made it knows it once it is durable. */
public sealed interface OwnCommit {
    /** A log entry that ends on a boundary. */
    record Logged(long sourceId, long sequence, long position) implements OwnCommit {}

    /**
     * A step of transform that starts no collection and changes no feed.
     *
     * @param clockBefore the last time taken before its own, or 0 if that is not known
     * @param changed the collections for which it had a batch
     */
    record Applied(long sourceId, long clockBefore, Cursor cursor, List<Long> changed) implements OwnCommit {}

    /**
     * A step of a view that has started, over {@code [lower, upper)}.
     *
     * @param changeTimes those of its deltas that are not empty, in order
     */
    record Stepped(long viewId, long lower, long upper, long wakeTime, List<Long> changeTimes) implements OwnCommit {}
}
