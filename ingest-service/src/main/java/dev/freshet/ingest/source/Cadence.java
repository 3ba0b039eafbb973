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
     * After so many appends with no gap, a gap is likely a stall upstream. A burst would then take the cores from the
     * commits that it held up, which are the latest of all.
     */
    private static final int BUSY_STREAK = 8;

    private long intervalNanos;
    private long dueNanos;
    private long streak;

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
        long gap = beganNanos - dueNanos;
        long saved = Math.min(gap, streak >= BUSY_STREAK ? 0 : BURST * intervalNanos);
        streak = gap < intervalNanos ? streak + 1 : 0;
        dueNanos = beganNanos - saved + intervalNanos;
        return Math.max(0, dueNanos - endedNanos);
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
