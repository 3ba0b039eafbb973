package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import java.util.ArrayList;
import java.util.List;

/** The changes to one collection that no commit holds yet. */
final class Uncommitted {
    /** A long transaction, refill or hold is consolidated as it goes, so that memory follows its net change. */
    private static final int PARTS_PER_MERGE = 16;

    /** Changes that cancel are kept apart only until they take this much, and twice what their last sum took. */
    private static final long SLACK_BYTES = 16 << 20;

    private final RowOrder order;
    private final List<Delta> parts = new ArrayList<>();
    private long addedCount;
    private long summedBytes;

    Uncommitted(RowOrder order) {
        this.order = order;
    }

    void add(Delta delta) {
        parts.add(delta);
        for (long count = ++addedCount; count % PARTS_PER_MERGE == 0; count /= PARTS_PER_MERGE) {
            List<Delta> newest = parts.subList(parts.size() - PARTS_PER_MERGE, parts.size());
            Delta merged = Delta.merge(order, newest);
            newest.clear();
            parts.add(merged);
        }
        if (parts.size() > 1 && retainedBytes() > 2 * summedBytes + SLACK_BYTES) {
            Delta sum = take();
            parts.add(sum);
            summedBytes = retainedBytes();
        }
    }

    long retainedBytes() {
        return parts.stream()
                .mapToLong(part -> part.rows().retainedBytes() + part.errors().retainedBytes())
                .sum();
    }

    /** Their sum, after which there are none. */
    Delta take() {
        Delta sum = Delta.merge(order, parts);
        parts.clear();
        addedCount = 0;
        summedBytes = 0;
        return sum;
    }
}
