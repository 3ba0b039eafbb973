package dev.freshet.store.collection;

/**
 * What a collection holds.
 *
 * @param rowCount the sum of its rows' diffs: the rows that it has now
 * @param errorCount the same for its errors
 * @param updateCount the stored {@code (row, time, diff)} entries, history and errors included
 * @param changeCount the entries that were ever committed, which compaction does not lower
 * @param bytes its size at rest
 */
public record CollectionStatistics(
        long rowCount, long errorCount, long updateCount, long changeCount, long batchCount, long bytes) {
    public static final CollectionStatistics EMPTY = new CollectionStatistics(0, 0, 0, 0, 0, 0);
}
