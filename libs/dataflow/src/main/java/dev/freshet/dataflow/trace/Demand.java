package dev.freshet.dataflow.trace;

import java.util.concurrent.atomic.AtomicLong;

/** What the readers of a spine's traces tell it, from any thread, so that it merges where that helps them. */
final class Demand {
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong wastedRows = new AtomicLong();

    /** Counts keys that were sought, or rows that were scanned. Each visits every run. */
    void noteReads(long count) {
        reads.addAndGet(count);
    }

    /** Counts cancelled rows that were waded through. */
    void noteWaste(long rows) {
        wastedRows.addAndGet(rows);
    }

    long takeReads() {
        return reads.getAndSet(0);
    }

    long takeWaste() {
        return wastedRows.getAndSet(0);
    }
}
