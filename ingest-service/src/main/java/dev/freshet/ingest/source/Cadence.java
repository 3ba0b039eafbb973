package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Changes;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Spaces a busy source's appends. Each costs every later stage a commit, however little it holds, so appending as fast as
 * the store answers would fill the cores and make every change wait for one. On a quiet source, a few in a row go at once.
 */
final class Cadence {
    /** About what the later stages take. An append slows down with them when the cores are busy. */
    private static final int INTERVAL_IN_APPENDS = 3;

    private static final long LONGEST_INTERVAL_NANOS = Duration.ofMillis(30).toNanos();
    private static final long LARGE_BYTES = 1 << 20;
    private static final int BURST = 4;

    /**
     * A shorter gap in a busy stream is a stall upstream. A burst after it would take the cores from the commits that it
     * held up, which are the latest of all.
     */
    private static final long QUIET_NANOS = Duration.ofMillis(100).toNanos();

    private long intervalNanos;
    private long dueNanos;
    private boolean busy;

    Cadence(long nowNanos) {
        dueNanos = nowNanos - BURST * LONGEST_INTERVAL_NANOS;
    }

    /** Gives what an append does, and completes when the next may begin. One is subscribed to at a time. */
    <T> Flux<T> pace(Changes changes, Mono<T> append) {
        return Flux.defer(() -> {
            long began = System.nanoTime();
            return append.concatWith(Mono.defer(() -> rest(changes, began)).then(Mono.empty()));
        });
    }

    /** Notes a small append, and gives the nanoseconds from its end until the next may begin. */
    long waitAfter(long beganNanos, long endedNanos) {
        long wanted = Math.min(INTERVAL_IN_APPENDS * (endedNanos - beganNanos), LONGEST_INTERVAL_NANOS);
        intervalNanos += (wanted - intervalNanos) / 4;
        busy &= beganNanos - dueNanos < QUIET_NANOS;
        long saved = Math.min(beganNanos - dueNanos, busy ? 0 : BURST * intervalNanos);
        dueNanos = beganNanos - saved + intervalNanos;
        long wait = Math.max(0, dueNanos - endedNanos);
        busy |= wait > 0;
        return wait;
    }

    private Mono<Long> rest(Changes appended, long began) {
        long bytes = appended.operations().values().stream()
                .mapToLong(Batch::retainedBytes)
                .sum();
        // Waiting would not make a backlog's next append any larger.
        if (bytes >= LARGE_BYTES) {
            return Mono.empty();
        }
        long wait = waitAfter(began, System.nanoTime());
        return wait > 0 ? Mono.delay(Duration.ofNanos(wait)) : Mono.empty();
    }
}
