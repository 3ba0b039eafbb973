package dev.freshet.columns.sort;

/**
 * For code that notes rows where they lie, to copy them later. Each such row keeps its whole batch on the heap, outside
 * any budget, so a few thousand scattered rows could pin a table. This tells when to copy them out. While nothing is
 * paged, that is never.
 */
public final class Pins {
    private static final long MOST_BYTES = 4 << 20;

    private long mark = Paging.turnover();

    /** Whether to copy out the rows that were noted since it last said so. */
    public boolean areDue() {
        long now = Paging.turnover();
        if (now - mark < MOST_BYTES) {
            return false;
        }
        mark = now;
        return true;
    }
}
