package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.BytesColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * For each group, and each label that its values have, how many there are and their sum in 128 bits. A label is whatever
 * must be known again after a retraction: a numeric's scale, say, or that a value is NaN. Most groups have one.
 */
final class Tallies {
    /** The entry that ends each group's list. Its count and sum are zero. */
    static final int NONE = 0;

    private int[] firsts = new int[2];
    private int[] nexts = new int[2];
    private int[] labels = new int[2];
    private long[] counts = new long[2];
    private long[] lows = new long[2];
    private long[] highs = new long[2];
    private int entryCount = 1;

    void count(int group, int label, long copies) {
        int entry = entry(group, label);
        counts[entry] = Math.addExact(counts[entry], copies);
    }

    void add(int group, int label, long value, long copies) {
        int entry = entry(group, label);
        counts[entry] = Math.addExact(counts[entry], copies);
        addToSum(entry, value * copies, Math.multiplyHigh(value, copies));
    }

    int first(int group) {
        return group < firsts.length ? firsts[group] : NONE;
    }

    int next(int entry) {
        return nexts[entry];
    }

    int find(int group, int label) {
        int entry = first(group);
        while (entry != NONE && labels[entry] != label) {
            entry = nexts[entry];
        }
        return entry;
    }

    int label(int entry) {
        return labels[entry];
    }

    long countOf(int entry) {
        return counts[entry];
    }

    boolean has(int group, int label) {
        return counts[find(group, label)] != 0;
    }

    long totalCount(int group) {
        long total = 0;
        for (int entry = first(group); entry != NONE; entry = nexts[entry]) {
            total += counts[entry];
        }
        return total;
    }

    boolean sumFitsLong(int entry) {
        return highs[entry] == lows[entry] >> (Long.SIZE - 1);
    }

    long longSum(int entry) {
        return lows[entry];
    }

    /** The sum of an entry whose label is a scale. */
    BigDecimal copyDecimal(int entry) {
        if (sumFitsLong(entry)) {
            return BigDecimal.valueOf(lows[entry], labels[entry]);
        }
        long signedHigh = highs[entry] - (lows[entry] >> (Long.SIZE - 1));
        return new BigDecimal(
                BigInteger.valueOf(signedHigh).shiftLeft(Long.SIZE).add(BigInteger.valueOf(lows[entry])),
                labels[entry]);
    }

    void write(int group, BytesColumn.Builder out) {
        int used = 0;
        for (int entry = first(group); entry != NONE; entry = nexts[entry]) {
            used += isZero(entry) ? 0 : 1;
        }
        PackedState.writeLong(used, out);
        for (int entry = first(group); entry != NONE; entry = nexts[entry]) {
            if (!isZero(entry)) {
                PackedState.writeLong(labels[entry], out);
                PackedState.writeLong(counts[entry], out);
                PackedState.writeLong(lows[entry], out);
                PackedState.writeLong(highs[entry] - (lows[entry] >> (Long.SIZE - 1)), out);
            }
        }
    }

    /** Adds some copies of what {@link #write} wrote. */
    void read(int group, PackedState in, long copies) {
        for (long left = in.readLong(); left > 0; left--) {
            int entry = entry(group, (int) in.readLong());
            counts[entry] = Math.addExact(counts[entry], Math.multiplyExact(in.readLong(), copies));
            long low = in.readLong();
            addToSum(entry, low * copies, Math.multiplyHigh(low, copies) + in.readLong() * copies);
        }
    }

    private boolean isZero(int entry) {
        return (counts[entry] | lows[entry] | highs[entry]) == 0;
    }

    private void addToSum(int entry, long low, long high) {
        long sum = lows[entry] + low;
        highs[entry] += high + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0);
        lows[entry] = sum;
    }

    private int entry(int group, int label) {
        int entry = find(group, label);
        return entry == NONE ? newEntry(group, label) : entry;
    }

    private int newEntry(int group, int label) {
        if (group >= firsts.length) {
            firsts = Arrays.copyOf(firsts, 2 * group);
        }
        if (entryCount == nexts.length) {
            int capacity = 4 * entryCount;
            nexts = Arrays.copyOf(nexts, capacity);
            labels = Arrays.copyOf(labels, capacity);
            counts = Arrays.copyOf(counts, capacity);
            lows = Arrays.copyOf(lows, capacity);
            highs = Arrays.copyOf(highs, capacity);
        }
        labels[entryCount] = label;
        nexts[entryCount] = firsts[group];
        firsts[group] = entryCount;
        return entryCount++;
    }
}
