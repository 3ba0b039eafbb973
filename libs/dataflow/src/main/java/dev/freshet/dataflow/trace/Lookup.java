package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a trace for a batch of probes in one forward pass, and gives them a bounded batch at a time. */
public final class Lookup {
    private final Batch probes;
    private final RowOrder probeOrder;
    private final int[] sortedProbes;
    private final TraceCursor cursor;
    private final Splicer found;
    private int[] finders = new int[4];
    // Positions in sortedProbes: the equal probes being served, and the next one to be given the current row.
    private int equalStart;
    private int equalEnd;
    private int nextProbe;
    private Quota quota = Quota.NONE;
    private long rowsOfKey;

    /**
     * @param probeOrder from {@link #probeOrder}, for the trace's order and the probes' width
     * @param columns those of the trace's columns that are wanted
     */
    public Lookup(Trace trace, RowOrder probeOrder, Batch probes, int[] columns) {
        this.probes = probes;
        this.probeOrder = probeOrder;
        this.sortedProbes = probeOrder.sortByKey(probes);
        this.cursor = trace.cursor();
        this.found = new Splicer(trace.order().types(), columns);
    }

    /** The order in which probes of a trace's first {@code keyLength} key columns meet its rows. */
    public static RowOrder probeOrder(RowOrder order, int keyLength) {
        List<Type> types = new ArrayList<>(keyLength);
        List<SortKey> sortKeys = new ArrayList<>(keyLength);
        for (SortKey key : order.sortKeys().subList(0, keyLength)) {
            sortKeys.add(new SortKey(types.size(), key.descending(), key.nullsFirst()));
            // A probe need not fit the modifiers of the column, on which a prefix may rely.
            types.add(order.types().get(key.column()).unconstrained());
        }
        return RowOrder.ofSortKeys(types, sortKeys);
    }

    /** Gives each probe only its first few rows. It is called before {@link #next}. */
    public Lookup within(Quota newQuota) {
        quota = newQuota;
        return this;
    }

    /** The next matches, or null at the end. They come in the trace's order, a row once for each probe of its key. */
    public @Nullable Matches next() {
        while (!found.isFull()) {
            if (nextProbe < equalEnd) {
                if (found.size() == finders.length) {
                    finders = Arrays.copyOf(finders, 4 * finders.length);
                }
                finders[found.size()] = sortedProbes[nextProbe++];
                found.add(cursor.batch(), cursor.row(), cursor.diff());
            } else if (nextRowOfKey()) {
                nextProbe = equalStart;
            } else if (equalEnd < sortedProbes.length) {
                seekNextKey();
            } else {
                break;
            }
        }
        if (found.isEmpty()) {
            return null;
        }
        int[] positions = Arrays.copyOf(finders, found.size());
        return new Matches(found.take(), positions);
    }

    /** How many rows of the trace's runs it has read, cancelled ones included. */
    public long visitedRows() {
        return cursor.visitedRows();
    }

    private boolean nextRowOfKey() {
        if (rowsOfKey > quota.rows() || !cursor.next()) {
            return false;
        }
        if (++rowsOfKey <= quota.rows()) {
            return true;
        }
        for (int index = equalStart; index < equalEnd; index++) {
            quota.exceeded().accept(sortedProbes[index]);
        }
        return false;
    }

    private void seekNextKey() {
        rowsOfKey = 0;
        equalStart = equalEnd++;
        int probe = sortedProbes[equalStart];
        while (equalEnd < sortedProbes.length
                && probeOrder.compareKeys(probes.width(), probes, probe, probes, sortedProbes[equalEnd]) == 0) {
            equalEnd++;
        }
        nextProbe = equalEnd;
        cursor.seek(probes, probe);
    }
}
