package dev.freshet.transform.plugin.run;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * How much longer a source will wait for one plugin. Time in the plugin uses it up. It is earned back by work, so that
 * a large commit may take long, and slowly by the clock, so that a slow plugin costs its siblings a small share of their
 * time. Little can be saved up, so a hang is noticed as soon in a large commit as in a small one.
 */
final class Allowance {
    private static final long NANOS_PER_ROW = 200_000;
    private static final long NANOS_PER_BYTE = 2_000;
    private static final int CLOCK_SHARE = 10;

    private final long most;
    private final LongSupplier clock;
    private long nanos;
    private long countedTo;
    private boolean spending;

    Allowance(Duration patience, LongSupplier clock) {
        this.clock = clock;
        most = patience.toNanos();
        nanos = most;
        countedTo = clock.getAsLong();
    }

    /** The plugin begins on an input of this size. */
    synchronized void enter(long inputBytes) {
        nanos = nanosLeft() + NANOS_PER_ROW + inputBytes * NANOS_PER_BYTE;
        spending = true;
    }

    synchronized void leave() {
        nanos = Math.min(most, nanosLeft());
        spending = false;
    }

    synchronized long nanosLeft() {
        long now = clock.getAsLong();
        long passed = now - countedTo;
        countedTo = now;
        nanos = spending ? Math.max(0, nanos - passed) : Math.min(most, nanos + passed / CLOCK_SHARE);
        return nanos;
    }
}
