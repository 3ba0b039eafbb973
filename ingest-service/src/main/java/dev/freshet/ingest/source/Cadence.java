package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Changes;
import java.time.Duration;
import reactor.core.publisher.Mono;

/**
 * Spaces a busy source's appends. Each costs every later stage a commit, however little it holds, so appending as fast as
 * the store answers would fill the cores and make every change wait for one. A few in a row go at once.
 */
final class Cadence {
    private static final long INTERVAL_NANOS = Duration.ofMillis(15).toNanos();
    private static final int BURST = 4;
    private static final long LARGE_BYTES = 1 << 20;

    private long dueNanos = System.nanoTime() - BURST * INTERVAL_NANOS;

    /** Completes when the append after this one may begin. One is subscribed to at a time. */
    Mono<Void> rest(Changes appended) {
        long bytes = appended.operations().values().stream()
                .mapToLong(Batch::retainedBytes)
                .sum();
        // Waiting would not make a backlog's next append any larger.
        if (bytes >= LARGE_BYTES) {
            return Mono.empty();
        }
        return Mono.defer(() -> {
            long now = System.nanoTime();
            long wait = Math.max(dueNanos - now, -BURST * INTERVAL_NANOS) + INTERVAL_NANOS;
            dueNanos = now + wait;
            return wait > 0 ? Mono.delay(Duration.ofNanos(wait)).then() : Mono.empty();
        });
    }
}
