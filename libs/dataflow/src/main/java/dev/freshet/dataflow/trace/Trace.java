package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.Merger;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A collection's contents, as the sum of some runs of one order. It is immutable, so any thread reads it with no lock.
 * Every way of reading it consolidates: a row comes once, with its summed diff, and not at all if that is zero.
 */
public final class Trace {
    private final RowOrder order;
    private final List<Run> runs;
    private final Demand demand;

    Trace(RowOrder order, List<Run> runs, Demand demand) {
        List<Run> kept = new ArrayList<>(runs.size());
        for (Run run : runs) {
            order.check(run);
            if (!run.isEmpty()) {
                kept.add(run);
            }
        }
        this.order = order;
        this.runs = List.copyOf(kept);
        this.demand = demand;
    }

    /** The sum of some runs, given oldest first. */
    public static Trace of(RowOrder order, List<Run> runs) {
        return new Trace(order, runs, new Demand());
    }

    public static Trace of(Run run) {
        return of(run.order(), List.of(run));
    }

    public static Trace empty(RowOrder order) {
        return of(order, List.of());
    }

    public RowOrder order() {
        return order;
    }

    /** Oldest first. None is empty. */
    public List<Run> runs() {
        return runs;
    }

    /** The rows in all runs: at least the number of distinct rows, as some may cancel. */
    public long size() {
        long size = 0;
        for (Run run : runs) {
            size += run.size();
        }
        return size;
    }

    public long retainedBytes() {
        long bytes = 0;
        for (Run run : runs) {
            bytes += run.retainedBytes();
        }
        return bytes;
    }

    /** These contents after a change. Nothing is merged. */
    public Trace plus(Run change) {
        List<Run> all = new ArrayList<>(runs);
        all.add(change);
        return new Trace(order, all, demand);
    }

    /** The rows whose keys lie between two bounds. */
    public Trace slice(KeyBound lower, KeyBound upper) {
        List<Run> slices = new ArrayList<>(runs.size());
        for (Run run : runs) {
            slices.add(run.slice(lower, upper));
        }
        return new Trace(order, slices, demand);
    }

    /** The sum of some of its chunks. A row is right in it only if every chunk that could hold the row is kept. */
    public Trace retain(Predicate<Chunk> wanted) {
        return new Trace(order, runs.stream().map(run -> run.retain(wanted)).toList(), demand);
    }

    /** Every row, in order, merged as it is asked for. No batch is empty. */
    public Iterator<Batch> scan() {
        demand.noteReads(1 + size());
        // What a seek finds is mostly one small chunk, which a merger would copy.
        return runs.size() == 1 && runs.get(0).chunks().size() == 1
                ? runs.get(0).batches().iterator()
                : new Pulled<>(new Merger(order, runs)::nextBatch);
    }

    public Iterator<Batch> scan(KeyBound lower, KeyBound upper) {
        return slice(lower, upper).scan();
    }

    /** As {@link #scan()}, from the last row to the first. */
    public Iterator<Batch> scanBackward() {
        return new Pulled<>(new BackwardScan(this)::next);
    }

    /**
     * For each probe, every row whose key starts with it, in the trace's order. Keys compare as SQL does, except that
     * NULL matches NULL.
     *
     * @param probes in any order and with any repeats, with a column for each of the first few columns of the key.
     *     Their diffs are ignored.
     */
    public Iterator<Matches> lookup(Batch probes) {
        int[] columns = Splicer.firstColumns(order.types().size());
        return new Pulled<>(new Lookup(this, Lookup.probeOrder(order, probes.width()), probes, columns)::next);
    }

    public TraceCursor cursor() {
        return new TraceCursor(runs, new Meter(demand));
    }

    /** A walker before the first row. */
    public Walker walker() {
        return new Walker(order, runs, new Meter(demand));
    }
}
