package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a trace from its end, by cutting ever longer tails off it and merging each forward. */
final class BackwardScan {
    private static final int MAX_TAIL_CHUNKS = 64;

    private final ArrayDeque<Chunk> tail = new ArrayDeque<>();
    private Trace unread;
    private int tailChunks = 1;

    BackwardScan(Trace trace) {
        this.unread = trace;
    }

    @Nullable
    Batch next() {
        while (tail.isEmpty() && !unread.runs().isEmpty()) {
            cutTail();
        }
        Chunk chunk = tail.pollLast();
        if (chunk == null) {
            return null;
        }
        Batch batch = chunk.batch();
        int[] reversed = new int[batch.size()];
        for (int index = 0; index < reversed.length; index++) {
            reversed[index] = reversed.length - 1 - index;
        }
        return batch.gather(reversed, reversed.length);
    }

    private void cutTail() {
        RowOrder order = unread.order();
        Batch start = tailStart(unread.runs().get(0));
        for (Run run : unread.runs()) {
            if (order.compare(tailStart(run), 0, start, 0) > 0) {
                start = tailStart(run);
            }
        }
        Batch key = start.project(order.key()).copyRange(0, 1);
        tail.addAll(Run.merge(
                        order,
                        unread.slice(new KeyBound(key, true), KeyBound.NONE).runs())
                .chunks());
        unread = unread.slice(KeyBound.NONE, new KeyBound(key, false));
        tailChunks = Math.min(MAX_TAIL_CHUNKS, 2 * tailChunks);
    }

    private Batch tailStart(Run run) {
        List<Chunk> chunks = run.chunks();
        return chunks.get(Math.max(0, chunks.size() - tailChunks)).batch();
    }
}
