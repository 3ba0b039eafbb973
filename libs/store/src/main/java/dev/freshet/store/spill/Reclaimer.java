package dev.freshet.store.spill;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Only the garbage collector tells which pages are free, and a shortage of disk does not start it. This does, before
 * anyone is refused, but for at most a tenth of the time.
 */
final class Reclaimer {
    private static final long SETTLING_NANOS = Duration.ofMillis(20).toNanos();

    private final LongSupplier usedBytes;
    private long notBeforeNanos = System.nanoTime();
    private long collections;

    Reclaimer(LongSupplier usedBytes) {
        this.usedBytes = usedBytes;
    }

    /** Returns after a collection that began after the call, and so may have to wait for its turn. */
    synchronized void awaitReclaim() {
        long seen = collections;
        try {
            while (collections == seen) {
                TimeUnit.NANOSECONDS.timedWait(this, notBeforeNanos - System.nanoTime());
                reclaimIfDue();
            }
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    synchronized void reclaimIfDue() {
        long start = System.nanoTime();
        if (start - notBeforeNanos < 0) {
            return;
        }
        System.gc();
        // Another thread releases the pages.
        long before;
        do {
            before = usedBytes.getAsLong();
            LockSupport.parkNanos(SETTLING_NANOS);
        } while (usedBytes.getAsLong() < before);
        notBeforeNanos = start + 10 * (System.nanoTime() - start);
        collections++;
        notifyAll();
    }
}
