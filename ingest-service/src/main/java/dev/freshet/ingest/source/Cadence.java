package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Changes;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Spaces a busy source's appends. Each costs every later stage a commit, however little it holds, so appending as fast as
 * the store answers would fill the cores and make every change wait for one. A few in a row go at once.
 */
final class Cadence {
    /** Leaves room for the later stages. An append slows down with them when the cores are busy. */
    private static final int INTERVAL_IN_APPENDS = 5;

    private static final long LONGEST_INTERVAL_NANOS = Duration.ofMillis(30).toNanos();
    private static final int BURST = 4;
    private static final long LARGE_BYTES = 1 << 20;

    private long intervalNanos;
    private long dueNanos = System.nanoTime() - BURST * LONGEST_INTERVAL_NANOS;

    /** Gives what an append does, and completes when the next may begin. One is subscribed to at a time. */
    <T> Flux<T> pace(Changes changes, Mono<T> append) {
        return Flux.defer(() -> {
            long began = System.nanoTime();
            return append.concatWith(Mono.defer(() -> rest(changes, began)).then(Mono.empty()));
        });
    }

    private Mono<Long> rest(Changes appended, long began) {
        long bytes = appended.operations().values().stream()
                .mapToLong(Batch::retainedBytes)
                .sum();
        // Waiting would not make a backlog's next append any larger.
        if (bytes >= LARGE_BYTES) {
            return Mono.empty();
        }
        long now = System.nanoTime();
        intervalNanos += (Math.min(INTERVAL_IN_APPENDS * (now - began), LONGEST_INTERVAL_NANOS) - intervalNanos) / 4;
        long wait = Math.max(dueNanos - now, -BURST * intervalNanos) + intervalNanos;
        dueNanos = now + wait;
        return wait > 0 ? Mono.delay(Duration.ofNanos(wait)) : Mono.empty();
    }
}
