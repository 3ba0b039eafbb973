package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Adds up any number of deltas in memory that follows the size of their sum. Later deltas wait until they are as large
 * as the sum so far, so each row is merged few times.
 */
final class RunningSum {
    /** Less than this is not worth a merge of its own. */
    private static final long LEAST_MERGED_BYTES = 8 << 20;

    private final RowOrder order;
    private final List<Delta> waiting = new ArrayList<>();
    private Delta sum;
    private long waitingBytes;

    RunningSum(RowOrder order) {
        this.order = order;
        sum = Delta.empty(order);
    }

    void add(TimedDelta timed) {
        if (sum.isEmpty() && waiting.isEmpty()) {
            sum = timed.delta();
            return;
        }
        waiting.add(timed.delta());
        waitingBytes += bytes(timed.delta());
        if (waitingBytes >= Math.max(bytes(sum), LEAST_MERGED_BYTES)) {
            sum = total();
            waiting.clear();
            waitingBytes = 0;
        }
    }

    /** At most two deltas, none empty, oldest first. That spares a reader the rewriting of a large sum for a few rows. */
    List<Delta> parts() {
        return Stream.of(sum, Delta.merge(order, waiting))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    Delta total() {
        return Delta.merge(order, parts());
    }

    private static long bytes(Delta delta) {
        return delta.rows().retainedBytes() + delta.errors().retainedBytes();
    }
}
