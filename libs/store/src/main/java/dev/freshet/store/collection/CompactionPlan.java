package dev.freshet.store.collection;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Chooses which batches of a collection to rewrite. */
final class CompactionPlan {
    /** Joining beyond this saves little, and makes readers of a few times decode many. */
    static final long MAX_JOINED_UPDATES = 16_384;

    private static final long MAX_JOINED_BYTES = 1 << 20;
    private static final int MAX_JOINED_BATCHES = 4096;

    /** A sum of this size is cheap enough to rewrite for any gain. */
    private static final long CHEAP_UPDATES = 65_536;

    /** While a collection changes, a checkpoint is soon out of date, so it must save a load this much. */
    private static final long BUSY_CHECKPOINT_UPDATES = 1 << 20;

    /** A stored batch without its bytes. */
    record Summary(long id, long firstTime, long lastTime, long rowCount, long updateCount, long byteCount) {}

    /**
     * What a collection's row and its neighbours say.
     *
     * @param exactFrom the time of the batch that holds the sum so far, if there is one
     * @param since or the time of a reader that is before it
     * @param compactedTo the time of the last {@code COMPACT}, or 0
     * @param checkpointTime 0 if there is no checkpoint
     * @param barriers the stored uppers of the views on the collection
     */
    record State(
            long exactFrom,
            long since,
            long compactedTo,
            long checkpointTime,
            long checkpointUpdates,
            List<Long> barriers) {}

    /** Neighbouring batches that become one: their sum if it {@code folds}, otherwise their deltas end to end. */
    record Rewrite(List<Summary> batches, boolean folds) {
        long from() {
            return batches.get(0).lastTime();
        }

        long through() {
            return batches.get(batches.size() - 1).lastTime();
        }
    }

    private CompactionPlan() {}

    /**
     * Plans one pass over batches given in order of time.
     *
     * @param settled later batches are left alone, because readers are still fetching them
     */
    static List<Rewrite> of(List<Summary> batches, State state, long settled, boolean idle) {
        List<Rewrite> rewrites = new ArrayList<>();
        int summed = countThrough(batches, state.exactFrom());
        int foldable = countThrough(batches, Math.min(state.since(), settled));
        int next = summed;
        boolean ordered = Math.min(foldable, countThrough(batches, state.compactedTo())) > Math.min(summed, 1);
        // Until since has passed the last change, more history is about to become foldable.
        boolean last = idle && foldable == batches.size();
        if (ordered || (foldable > summed && isWorthFolding(batches.subList(0, foldable), summed, last))) {
            rewrites.add(new Rewrite(batches.subList(0, foldable), true));
            next = foldable;
        }
        int end = countThrough(batches, settled);
        if (next < end) {
            join(batches.subList(next, end), state.barriers(), rewrites);
        }
        return rewrites;
    }

    /** The time for a new checkpoint, if loading the present would otherwise read a few times its rows. */
    static OptionalLong checkpoint(List<Summary> batches, State state, long settled, boolean idle) {
        // What folding will take away is not counted, or the two would do the same work.
        int from = countThrough(batches, Math.max(state.checkpointTime(), state.since()));
        int to = countThrough(batches, settled);
        if (from >= to) {
            return OptionalLong.empty();
        }
        long base = state.checkpointTime() > state.since() ? state.checkpointUpdates() : rows(batches.subList(0, from));
        long history = updates(batches.subList(from, to));
        boolean worthwhile = history >= Math.max(base / 8, idle ? CHEAP_UPDATES : BUSY_CHECKPOINT_UPDATES)
                && base + history >= (idle ? 2 : 3) * rows(batches.subList(0, to));
        return worthwhile ? OptionalLong.of(batches.get(to - 1).lastTime()) : OptionalLong.empty();
    }

    /** Whether neither since nor the views on a collection have any of its batches left to pass. */
    static boolean isFinal(List<Summary> batches, State state) {
        return countThrough(batches, state.since()) == batches.size()
                && (batches.size() < 2
                        || state.barriers().stream()
                                .allMatch(upper -> countThrough(batches, upper - 1) == batches.size()));
    }

    /** Each fold rewrites the sum, so it waits for history in proportion; for less if it is the {@code last}. */
    private static boolean isWorthFolding(List<Summary> foldable, int summed, boolean last) {
        long sum = updates(foldable.subList(0, summed));
        long history = updates(foldable) - sum;
        if (last) {
            return sum <= CHEAP_UPDATES || history >= sum / 8;
        }
        // After many deletions, the rows that are left count and not the sum that they came from.
        return history >= Math.max(Math.max(sum / 8, MAX_JOINED_UPDATES), 2 * Math.min(sum, rows(foldable)));
    }

    /**
     * From the newest on, a group takes in the batch before it unless that is more than twice its size. So all that is new
     * makes one rewrite, and each update is copied few times.
     */
    private static void join(List<Summary> batches, List<Long> barriers, List<Rewrite> rewrites) {
        int position = rewrites.size();
        for (int to = batches.size(), from; to > 0; to = from) {
            from = startOfGroup(batches.subList(0, to), barriers);
            if (to - from > 1) {
                rewrites.add(position, new Rewrite(batches.subList(from, to), false));
            }
        }
    }

    /** Of the group that ends with the last of some batches. */
    private static int startOfGroup(List<Summary> batches, List<Long> barriers) {
        int from = batches.size() - 1;
        Summary last = batches.get(from);
        long updates = last.updateCount();
        long bytes = last.byteCount();
        for (; from > 0 && batches.size() - from < MAX_JOINED_BATCHES; from--) {
            Summary before = batches.get(from - 1);
            if (before.updateCount() > 2 * updates
                    || updates + before.updateCount() > MAX_JOINED_UPDATES
                    || bytes + before.byteCount() > MAX_JOINED_BYTES
                    || barriers.stream().anyMatch(upper -> before.firstTime() < upper && upper <= last.lastTime())) {
                break;
            }
            updates += before.updateCount();
            bytes += before.byteCount();
        }
        return from;
    }

    private static int countThrough(List<Summary> batches, long time) {
        return (int)
                batches.stream().takeWhile(batch -> batch.lastTime() <= time).count();
    }

    private static long rows(List<Summary> batches) {
        return batches.stream().mapToLong(Summary::rowCount).sum();
    }

    private static long updates(List<Summary> batches) {
        return batches.stream().mapToLong(Summary::updateCount).sum();
    }
}
