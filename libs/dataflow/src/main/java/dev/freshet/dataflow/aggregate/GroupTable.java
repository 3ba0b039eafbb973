package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.util.Arrays;

/**
 * Aggregates input rows by hashing, so that only one row per group has to be sorted. It goes by identical keys: other
 * spellings of a key meet when the states are sorted. It is meant to be replaced once it {@link #isFull()}.
 */
final class GroupTable {
    private static final int MAX_GROUPS = 1 << 15;
    private static final long MAX_INPUT_BYTES = 16L << 20;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int EMPTY = -1;

    private final Grouping grouping;
    private final Groups groups;
    /** Open addressing, at most half full, by the top bits of the hash. */
    private int[] slots = {EMPTY, EMPTY, EMPTY, EMPTY};

    private long[] groupHashes = new long[2];
    private long inputBytes;

    GroupTable(Grouping grouping) {
        this.grouping = grouping;
        this.groups = new Groups(grouping);
    }

    Groups groups() {
        return groups;
    }

    /** Whether it has outgrown the processor's cache, or may be keeping too much of its input alive. */
    boolean isFull() {
        return groups.size() >= MAX_GROUPS || inputBytes >= MAX_INPUT_BYTES;
    }

    void add(Batch rows) {
        groups.addRows(rows, groupsOf(rows.project(grouping.groupColumns())));
        inputBytes += rows.retainedBytes();
    }

    /** Adds what a distinct feed gains or loses, as rows of its arguments and then the key. */
    void addDistinct(Feed feed, Batch rows) {
        int width = feed.arguments().size();
        Batch keys = rows.withColumns(rows.columns().subList(width, rows.width()));
        groups.addDistinct(feed, rows.withColumns(rows.columns().subList(0, width)), groupsOf(keys));
        inputBytes += rows.retainedBytes();
    }

    private int[] groupsOf(Batch keys) {
        int[] rowGroups = new int[keys.size()];
        if (keys.width() > 0 || groups.size() == 0) {
            long[] hashes = new long[keys.size()];
            for (Column column : keys.columns()) {
                mixIn(column, hashes);
            }
            for (int row = 0; row < hashes.length; row++) {
                rowGroups[row] = groupOf(keys, row, hashes[row]);
            }
        }
        return rowGroups;
    }

    private int groupOf(Batch keys, int row, long hash) {
        int slot = home(hash);
        for (int group = slots[slot]; group != EMPTY; group = slots[slot]) {
            if (groupHashes[group] == hash && groups.hasIdenticalKey(group, keys, row)) {
                return group;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        int group = groups.newGroup(keys, row);
        slots[slot] = group;
        groupHashes[group] = hash;
        if (groups.size() == groupHashes.length) {
            grow();
        }
        return group;
    }

    private void grow() {
        groupHashes = Arrays.copyOf(groupHashes, 4 * groupHashes.length);
        slots = new int[2 * groupHashes.length];
        Arrays.fill(slots, EMPTY);
        for (int group = 0; group < groups.size(); group++) {
            int slot = home(groupHashes[group]);
            while (slots[slot] != EMPTY) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = group;
        }
    }

    private int home(long hash) {
        return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1));
    }

    private static void mixIn(Column column, long[] hashes) {
        for (int row = 0; row < hashes.length; row++) {
            long mixed = (hashes[row] + (column.isNull(row) ? GOLDEN_RATIO : digest(column, row))) * GOLDEN_RATIO;
            hashes[row] = (mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN_RATIO;
        }
    }

    private static long digest(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (column instanceof BytesColumn values) {
            if (values.length(row) <= Long.BYTES) {
                return Long.reverseBytes(values.prefix(values.start(row), values.end(row))) + values.length(row);
            }
            byte[] bytes = values.bytes();
            long digest = 1;
            for (int index = values.start(row); index < values.end(row); index++) {
                digest = 257 * digest + bytes[index];
            }
            return digest;
        }
        NumericColumn numerics = (NumericColumn) column;
        if (numerics.isNarrow(row)) {
            return 257 * numerics.unscaled()[row] + numerics.scales()[row];
        }
        return numerics.isFinite(row) ? numerics.copyDecimal(row).hashCode() : numerics.scales()[row];
    }
}
