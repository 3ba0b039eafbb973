package dev.freshet.ingest.postgres.table;

import java.util.Arrays;

/**
 * The transactions that the stream has delivered and queries may not see yet. A commit is streamed once it is in the
 * WAL, but shows only afterwards: much later, if it waits for a standby. Until then the catalog hides its DDL.
 */
public final class Commits {
    private int[] ids = new int[16];
    private int count;

    public synchronized void add(int transactionId) {
        if (count == ids.length) {
            ids = Arrays.copyOf(ids, count * 2);
        }
        ids[count++] = transactionId;
    }

    synchronized int[] take() {
        int[] taken = Arrays.copyOf(ids, count);
        count = 0;
        return taken;
    }

    /** Whether a snapshot, as {@code xmin:xmax:running,...}, sees these transactions, whose ids wrap at 32 bits. */
    static boolean areVisible(int[] transactionIds, String snapshot) {
        int[] parts = Arrays.stream(snapshot.split("[:,]"))
                .mapToInt(part -> (int) Long.parseLong(part))
                .toArray();
        int firstUnseen = parts[1];
        Arrays.sort(parts, 2, parts.length);
        return Arrays.stream(transactionIds)
                .allMatch(id -> id - firstUnseen < 0 && Arrays.binarySearch(parts, 2, parts.length, id) < 0);
    }
}
