package dev.freshet.dataflow.trace;

/** One reader's part of the {@link Demand}. It reports only what matters, since readers share that. */
final class Meter {
    /** Adjacent runs leave a few cancelled rows under any key that changes; only more than that is worth a merge. */
    private static final int TOLERATED_ROWS = 64;

    private static final int KEYS_PER_REPORT = 64;

    private final Demand demand;
    private long toleratedRows = TOLERATED_ROWS;
    private long keys;

    Meter(Demand demand) {
        this.demand = demand;
    }

    void beginKey() {
        toleratedRows = TOLERATED_ROWS;
        // The first may be the only one.
        if (keys++ % KEYS_PER_REPORT == 0) {
            demand.noteReads(Math.min(keys, KEYS_PER_REPORT));
        }
    }

    void noteCancelled(long rows) {
        if (rows > toleratedRows) {
            demand.noteWaste(rows);
        }
        toleratedRows = Math.max(0, toleratedRows - rows);
    }
}
