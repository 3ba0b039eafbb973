package dev.freshet.dataflow.trace;

import java.util.concurrent.atomic.AtomicLong;

/** Reports the cancelled rows that a reader wades through, for the spine to repay by merging. */
final class Waste {
    /** Adjacent runs leave a few cancelled rows under any key that changes; only more than that is worth a merge. */
    private static final int TOLERATED_ROWS = 64;

    private final AtomicLong wastedRows;
    private long toleratedRows = TOLERATED_ROWS;

    Waste(AtomicLong wastedRows) {
        this.wastedRows = wastedRows;
    }

    /** Starts on another key. */
    void begin() {
        toleratedRows = TOLERATED_ROWS;
    }

    void note(long cancelledRows) {
        if (cancelledRows > toleratedRows) {
            wastedRows.addAndGet(cancelledRows);
        }
        toleratedRows = Math.max(0, toleratedRows - cancelledRows);
    }
}
