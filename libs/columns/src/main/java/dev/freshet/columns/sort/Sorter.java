package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Sorts a permutation of one batch's rows, stably and a column at a time: by radix on 64-bit prefixes, and then each
 * stretch of ties by the next column. Rows are compared only in short stretches and where prefixes cannot decide.
 */
final class Sorter {
    private static final int MAX_INSERTION_ROWS = 12;
    private static final int MIN_RADIX_ROWS = 48;
    private static final int MAX_SKIPPED_BYTES = 64;
    private static final int MAX_DIGIT_BITS = 11;

    /** @param hasTies false promises that no two rows are equal, which spares comparing them again */
    record Sorted(int[] rows, boolean hasTies) {}

    private final RowOrder order;
    private final int termCount;
    private final Batch batch;
    private final long[][] leads;
    private final int[] rows;
    private boolean hasTies;
    private int[] spareRows = {};
    private long[] prefixes = {};
    private long[] sparePrefixes = {};
    private int[] counts = {};

    private Sorter(RowOrder order, int termCount, Batch batch, int[] rows) {
        this.order = order;
        this.termCount = termCount;
        this.batch = batch;
        this.leads = order.leads(batch);
        this.rows = rows;
    }

    static Sorted sort(RowOrder order, int termCount, Batch batch) {
        Sorter sorter = new Sorter(
                order, termCount, batch, IntStream.range(0, batch.size()).toArray());
        int size = batch.size();
        if (!sorter.isSorted()) {
            sorter.sortStretch(0, size, 0);
        }
        return new Sorted(sorter.rows, sorter.hasTies);
    }

    /** Completes a sort by key. {@code ties} has the start and the end of each stretch of equal keys. */
    static Sorted sortTies(RowOrder order, Batch batch, int[] byKey, int[] ties) {
        Sorter sorter = new Sorter(order, order.terms.length, batch, byKey.clone());
        for (int index = 0; index < ties.length; index += 2) {
            sorter.sortStretch(ties[index], ties[index + 1], order.key().size());
        }
        return new Sorted(sorter.rows, sorter.hasTies);
    }

    private void sortStretch(int from, int to, int termIndex) {
        if (to - from > MAX_INSERTION_ROWS && spareRows.length == 0) {
            spareRows = new int[rows.length];
            prefixes = new long[rows.length];
            sparePrefixes = new long[rows.length];
        }
        sortByTerm(from, to, termIndex);
    }

    private void sortByTerm(int from, int to, int termIndex) {
        if (termIndex == termCount) {
            hasTies |= to - from > 1;
            return;
        }
        if (to - from <= MAX_INSERTION_ROWS) {
            insertionSort(from, to, termIndex);
            return;
        }
        Term term = order.terms[termIndex];
        boolean[] nulls = batch.column(term.column).nulls();
        if (nulls == null) {
            sortByPrefix(from, to, termIndex, 0);
        } else if (term.nullsFirst) {
            int middle = partition(from, to, nulls, true);
            sortByTerm(from, middle, termIndex + 1);
            sortByPrefix(middle, to, termIndex, 0);
        } else {
            int middle = partition(from, to, nulls, false);
            sortByPrefix(from, middle, termIndex, 0);
            sortByTerm(middle, to, termIndex + 1);
        }
    }

    /** Moves the rows whose flag is {@code first} to the front, and returns where the others start. */
    private int partition(int from, int to, boolean[] flags, boolean first) {
        int middle = from;
        int others = 0;
        for (int index = from; index < to; index++) {
            if (flags[rows[index]] == first) {
                rows[middle++] = rows[index];
            } else {
                spareRows[others++] = rows[index];
            }
        }
        System.arraycopy(spareRows, 0, rows, middle, others);
        return middle;
    }

    private void sortByPrefix(int from, int to, int termIndex, int skippedBytes) {
        Term term = order.terms[termIndex];
        Column values = batch.column(term.column);
        for (int index = from; index < to; index++) {
            prefixes[index] = term.prefix(values, rows[index], skippedBytes);
        }
        if (to - from < MIN_RADIX_ROWS) {
            insertionSortPrefixes(from, to);
        } else {
            radixSortPrefixes(from, to);
        }
        int end;
        for (int start = from; start < to; start = end) {
            end = start + 1;
            while (end < to && prefixes[end] == prefixes[start]) {
                end++;
            }
            if (end - start > 1) {
                breakTies(start, end, termIndex, skippedBytes);
            }
        }
    }

    private void breakTies(int from, int to, int termIndex, int skippedBytes) {
        Term term = order.terms[termIndex];
        Column values = batch.column(term.column);
        int seenBytes = skippedBytes + Long.BYTES;
        if (term.prefixDecides()) {
            sortByTerm(from, to, termIndex + 1);
        } else if (to - from <= MAX_INSERTION_ROWS) {
            insertionSort(from, to, termIndex);
        } else if (allEqual(from, to, term, values)) {
            sortByTerm(from, to, termIndex + 1);
        } else if (term.isBytewise() && seenBytes < MAX_SKIPPED_BYTES && anyLonger(from, to, values, seenBytes)) {
            sortByPrefix(from, to, termIndex, seenBytes);
        } else {
            mergeSort(from, to, termIndex);
        }
    }

    private boolean allEqual(int from, int to, Term term, Column values) {
        for (int index = from + 1; index < to; index++) {
            if (term.compare(values, rows[from], values, rows[index]) != 0) {
                return false;
            }
        }
        return true;
    }

    private boolean anyLonger(int from, int to, Column values, int length) {
        for (int index = from; index < to; index++) {
            if (((BytesColumn) values).length(rows[index]) > length) {
                return true;
            }
        }
        return false;
    }

    /** Least significant digit first, over only the bits in which the prefixes differ. */
    private void radixSortPrefixes(int from, int to) {
        long least = prefixes[from];
        boolean sorted = true;
        for (int index = from + 1; index < to; index++) {
            least = Math.min(least, prefixes[index]);
            sorted &= prefixes[index - 1] <= prefixes[index];
        }
        if (sorted) {
            return;
        }
        long varying = 0;
        for (int index = from; index < to; index++) {
            prefixes[index] -= least;
            varying |= prefixes[index];
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, 31 - Integer.numberOfLeadingZeros(to - from));
        if (counts.length < 1 << digitBits) {
            counts = new int[1 << digitBits];
        }
        int mask = (1 << digitBits) - 1;
        boolean inSpare = false;
        while (varying != 0) {
            int shift = Long.numberOfTrailingZeros(varying);
            varying &= ~((long) mask << shift);
            if (inSpare) {
                distribute(from, to, shift, mask, sparePrefixes, spareRows, prefixes, rows);
            } else {
                distribute(from, to, shift, mask, prefixes, rows, sparePrefixes, spareRows);
            }
            inSpare = !inSpare;
        }
        if (inSpare) {
            System.arraycopy(sparePrefixes, from, prefixes, from, to - from);
            System.arraycopy(spareRows, from, rows, from, to - from);
        }
    }

    private void distribute(
            int from, int to, int shift, int mask, long[] keys, int[] positions, long[] newKeys, int[] newPositions) {
        int[] starts = counts;
        Arrays.fill(starts, 0, mask + 1, 0);
        for (int index = from; index < to; index++) {
            starts[(int) (keys[index] >>> shift) & mask]++;
        }
        int next = from;
        for (int digit = 0; digit <= mask; digit++) {
            int count = starts[digit];
            starts[digit] = next;
            next += count;
        }
        for (int index = from; index < to; index++) {
            int target = starts[(int) (keys[index] >>> shift) & mask]++;
            newKeys[target] = keys[index];
            newPositions[target] = positions[index];
        }
    }

    private void insertionSortPrefixes(int from, int to) {
        for (int next = from + 1; next < to; next++) {
            long prefix = prefixes[next];
            int row = rows[next];
            int index = next;
            for (; index > from && prefixes[index - 1] > prefix; index--) {
                prefixes[index] = prefixes[index - 1];
                rows[index] = rows[index - 1];
            }
            prefixes[index] = prefix;
            rows[index] = row;
        }
    }

    private void insertionSort(int from, int to, int termIndex) {
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            int index = next;
            for (; index > from && compare(termIndex, rows[index - 1], row) > 0; index--) {
                rows[index] = rows[index - 1];
            }
            rows[index] = row;
        }
    }

    private void mergeSort(int from, int to, int termIndex) {
        if (to - from <= MAX_INSERTION_ROWS) {
            insertionSort(from, to, termIndex);
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(from, middle, termIndex);
        mergeSort(middle, to, termIndex);
        System.arraycopy(rows, from, spareRows, from, middle - from);
        int right = middle;
        for (int left = from, target = from; left < middle; target++) {
            boolean takeRight = right < to && compare(termIndex, rows[right], spareRows[left]) < 0;
            rows[target] = takeRight ? rows[right++] : spareRows[left++];
        }
    }

    /** Of the rows as they came. */
    private boolean isSorted() {
        for (int row = 1; row < rows.length; row++) {
            if (compare(0, row - 1, row) > 0) {
                return false;
            }
        }
        return true;
    }

    private int compare(int termIndex, int leftRow, int rightRow) {
        int comparison = order.compareTerms(termIndex, termCount, batch, leads, leftRow, batch, leads, rightRow);
        hasTies |= comparison == 0;
        return comparison;
    }
}
