package dev.freshet.store.spill;

import java.time.Duration;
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

    Reclaimer(LongSupplier usedBytes) {
        this.usedBytes = usedBytes;
    }

    synchronized void reclaim() {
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
    }
}
