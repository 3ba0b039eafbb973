package dev.freshet.ingest.kafka;

import dev.freshet.model.catalog.Mirror;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.InterruptException;

/** What other threads want of a {@link TopicStream}, which looks between two polls. */
final class Requests {
    private final Semaphore boundaries = new Semaphore(0);
    private final Set<Long> awaitingSnapshots = ConcurrentHashMap.newKeySet();
    private volatile List<Mirror> mirrors = List.of();

    /** Asks for a boundary soon, even if no record comes. */
    void boundary() {
        boundaries.release();
    }

    void follow(List<Mirror> wanted) {
        mirrors = List.copyOf(wanted);
        boundary();
    }

    List<Mirror> mirrors() {
        return mirrors;
    }

    /** The mirrors whose snapshots wait for a position. They have no rows yet, so they can have missed nothing. */
    Set<Long> awaitingSnapshots() {
        return awaitingSnapshots;
    }

    /** Whether a boundary has been requested since the last call, or is within the timeout. */
    boolean takeBoundary(Duration timeout) {
        try {
            boolean requested = boundaries.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return boundaries.drainPermits() > 0 || requested;
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
