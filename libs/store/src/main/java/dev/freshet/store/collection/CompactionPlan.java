package dev.freshet.store.collection;

import java.util.ArrayList;
import java.util.List;

/** Chooses which batches of a collection to rewrite. */
final class CompactionPlan {
    /** Joining beyond this saves little, and makes readers of a few times decode many. */
    static final long MAX_JOINED_UPDATES = 16_384;

    private static final long MAX_JOINED_BYTES = 1 << 20;
    private static final int MAX_JOINED_BATCHES = 4096;

    /** A sum of this size is cheap enough to rewrite for any gain. */
    private static final long CHEAP_UPDATES = 65_536;

    /** A stored batch without its bytes. */
    record Summary(long id, long firstTime, long lastTime, long updateCount, long byteCount) {}

    /** Neighbouring batches that become one: their sum if it {@code folds}, otherwise their deltas end to end. */
    record Rewrite(List<Summary> batches, boolean folds) {
        long from() {
            return batches.get(0).lastTime();
        }

        long through() {
            return batches.get(batches.size() - 1).lastTime();
        }
    }

    /** The batches from index {@code from} up to the next group's. */
    private record Group(int from, long updateCount, long byteCount) {}

    private CompactionPlan() {}

    /**
     * Plans one pass over batches given in order of time.
     *
     * @param exactFrom the time of the batch that holds the sum so far, if there is one
     * @param settled later batches are left alone, because readers are still fetching them
     * @param barriers the stored uppers of the views on the collection
     */
    static List<Rewrite> of(
            List<Summary> batches, long exactFrom, long since, long settled, boolean idle, List<Long> barriers) {
        List<Rewrite> rewrites = new ArrayList<>();
        int summed = countThrough(batches, exactFrom);
        int foldable = countThrough(batches, Math.min(since, settled));
        int next = summed;
        if (foldable > summed) {
            long sum = updates(batches.subList(0, summed));
            long history = updates(batches.subList(summed, foldable));
            // Each fold rewrites the sum, so it waits for history in proportion; for less once nothing more is coming.
            if (idle ? sum <= CHEAP_UPDATES || history >= sum / 8 : history >= Math.max(2 * sum, MAX_JOINED_UPDATES)) {
                rewrites.add(new Rewrite(batches.subList(0, foldable), true));
                next = foldable;
            }
        }
        int end = countThrough(batches, settled);
        if (next < end) {
            join(batches.subList(next, end), barriers, rewrites);
        }
        return rewrites;
    }

    /** Joins a group to the one before unless that is more than twice its size, so each update is copied few times. */
    private static void join(List<Summary> batches, List<Long> barriers, List<Rewrite> rewrites) {
        List<Group> groups = new ArrayList<>();
        for (int index = 0; index < batches.size(); index++) {
            Summary batch = batches.get(index);
            Group group = new Group(index, batch.updateCount(), batch.byteCount());
            while (!groups.isEmpty()) {
                Group before = groups.get(groups.size() - 1);
                Group joined = new Group(
                        before.from(),
                        before.updateCount() + group.updateCount(),
                        before.byteCount() + group.byteCount());
                long firstTime = batches.get(joined.from()).firstTime();
                if (before.updateCount() > 2 * group.updateCount()
                        || joined.updateCount() > MAX_JOINED_UPDATES
                        || joined.byteCount() > MAX_JOINED_BYTES
                        || index - joined.from() >= MAX_JOINED_BATCHES
                        || barriers.stream().anyMatch(upper -> firstTime < upper && upper <= batch.lastTime())) {
                    break;
                }
                groups.remove(groups.size() - 1);
                group = joined;
            }
            groups.add(group);
        }
        for (int index = 0; index < groups.size(); index++) {
            int from = groups.get(index).from();
            int to = index + 1 < groups.size() ? groups.get(index + 1).from() : batches.size();
            if (to - from > 1) {
                rewrites.add(new Rewrite(batches.subList(from, to), false));
            }
        }
    }

    private static int countThrough(List<Summary> batches, long time) {
        return (int)
                batches.stream().takeWhile(batch -> batch.lastTime() <= time).count();
    }

    private static long updates(List<Summary> batches) {
        return batches.stream().mapToLong(Summary::updateCount).sum();
    }
}
