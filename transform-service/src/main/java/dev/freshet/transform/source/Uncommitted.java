package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import java.util.ArrayList;
import java.util.List;

/** The changes to one collection that no commit holds yet. */
final class Uncommitted {
    /** A long transaction or fill is consolidated as it goes, so that memory follows its net change. */
    private static final int PARTS_PER_MERGE = 16;

    private final RowOrder order;
    private final List<Delta> parts = new ArrayList<>();
    private long addedCount;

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
    }

    /** Their sum, after which there are none. */
    Delta take() {
        Delta sum = Delta.merge(order, parts);
        parts.clear();
        addedCount = 0;
        return sum;
    }
}
