package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.Merger;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Owns a collection that changes. One thread at a time writes; any thread may take its {@link #trace()}.
 *
 * <p>Runs lie oldest first, and neighbours start to merge unless the older is several times the larger. So the number
 * of runs is logarithmic, but for a backlog that waits, and their rows are within a small factor of the live rows. Each
 * {@link #add} moves every merge on in proportion to what was added, so that a merge ends before the next one needs it
 * and no call pays for a large one. Only neighbours merge: a run is then the net change of a stretch of time, and holds
 * at most two versions of a row however often that row changed.
 */
public final class Spine {
    private static final int SIZE_RATIO = 4;

    /** Large runs cost most to merge and add few runs to a lookup, so they wait for a larger neighbour. */
    private static final int LARGE_SIZE_RATIO = 2;

    private static final int LARGE_ROWS = 1 << 17;

    /**
     * Changes this large are a backlog, which should not wait while the oldest run is rewritten. That merge is left for
     * afterwards, unless the changes grow as large as the run.
     */
    private static final int BACKLOG_ROWS = 1 << 15;

    /** Reading less than this share of what a backlog adds costs less than merging it. */
    private static final int ROWS_PER_READ = 16;

    private static final int WORK_PER_ADDED_ROW = 8;
    private static final int WORK_PER_CALL = 32;
    private static final int MOST_WORK_FOR_READS = 8192;

    private final RowOrder order;
    private final List<Layer> layers = new ArrayList<>();
    private final Demand demand = new Demand();
    private volatile Trace trace;
    private long mergeWork;

    /** How many of the newest layers are left out of merges. Each is one run. */
    private int waiting;

    public Spine(Trace contents) {
        this.order = contents.order();
        for (Run run : contents.runs()) {
            layers.add(new Layer(List.of(run), null));
        }
        this.trace = new Trace(order, contents.runs(), demand);
    }

    /** The contents now. Later changes do not show in it. */
    public Trace trace() {
        return trace;
    }

    public void add(Run change) {
        order.check(change);
        long reads = demand.takeReads();
        if (!change.isEmpty()) {
            layers.add(new Layer(List.of(change), null));
            waiting += waiting > 0 || change.size() >= BACKLOG_ROWS ? 1 : 0;
        }
        endWaitIfDue(reads > change.size() / ROWS_PER_READ);
        if (!change.isEmpty()) {
            mergeNeighbours(change.size());
            publish();
        }
        repay(reads);
        // Lookups that wade through cancelled rows buy as much merging, so that they do not do so for long.
        compact(demand.takeWaste());
    }

    /** Spends idle time on merging everything into one run. Returns whether there is more to do. */
    public boolean compact(long budgetRows) {
        long start = mergeWork;
        while (!isCompact() && mergeWork - start < budgetRows) {
            int index = 0;
            while (index < layers.size() && layers.get(index).merger() == null) {
                index++;
            }
            if (index == layers.size()) {
                index = 0;
                waiting = 0;
                startMerge(0, layers.size());
            }
            if (advance(index, budgetRows - (mergeWork - start))) {
                publish();
            }
        }
        return !isCompact();
    }

    /** The rows that it has merged since it was made. */
    public long mergeWork() {
        return mergeWork;
    }

    private boolean isCompact() {
        return layers.isEmpty() || (layers.size() == 1 && layers.get(0).merger() == null);
    }

    /**
     * A backlog waits, so that its rows are copied in one merge and not in several. It waits until it is read, is as large
     * as the other layers, or has as many runs as a merge takes.
     */
    private void endWaitIfDue(boolean read) {
        int first = layers.size() - waiting;
        if (waiting > 0 && (read || waiting >= Run.MOST_MERGED_RUNS || rows(first, layers.size()) >= rows(0, first))) {
            if (waiting > 1) {
                startMerge(first, layers.size());
            }
            waiting = 0;
        }
    }

    /** A read visits every run, so it buys work on a merge of many, which small changes would take too long to pay for. */
    private void repay(long reads) {
        for (int index = layers.size() - 1; index >= 0 && reads > 0; index--) {
            int runs = layers.get(index).runs().size();
            if (runs > 2 && advance(index, Math.min(reads * runs, MOST_WORK_FOR_READS))) {
                publish();
            }
        }
    }

    private long rows(int from, int to) {
        return runsOf(layers.subList(from, to)).stream().mapToLong(Run::size).sum();
    }

    /** From the newest layer to the oldest, so that the result of one merge can go straight into the next. */
    private void mergeNeighbours(long addedRows) {
        long budgetRows = WORK_PER_CALL + WORK_PER_ADDED_ROW * addedRows;
        int index = layers.size() - waiting - 1;
        while (index >= 0) {
            int largeRatio = index == 1 && addedRows >= BACKLOG_ROWS ? 1 : LARGE_SIZE_RATIO;
            if (index > 0 && shouldMerge(layers.get(index - 1), layers.get(index), largeRatio)) {
                index--;
                startMerge(index, index + 2);
            }
            boolean finished = layers.get(index).merger() != null && advance(index, budgetRows);
            index = Math.min(finished ? index : index - 1, layers.size() - waiting - 1);
        }
    }

    private static boolean shouldMerge(Layer older, Layer newer, int largeRatio) {
        if (older.merger() != null || newer.merger() != null) {
            return false;
        }
        long rows = older.runs().get(0).size();
        return rows
                <= (rows < LARGE_ROWS ? SIZE_RATIO : largeRatio)
                        * newer.runs().get(0).size();
    }

    private void startMerge(int from, int to) {
        List<Layer> merging = layers.subList(from, to);
        List<Run> runs = runsOf(merging);
        Merger merger = new Merger(order, runs);
        merging.clear();
        layers.add(from, new Layer(runs, merger));
    }

    /** Returns whether the layer's merge ended, in which case its result, if it has any rows, takes its place. */
    private boolean advance(int index, long budgetRows) {
        Merger merger = Objects.requireNonNull(layers.get(index).merger());
        try {
            mergeWork += merger.advance(budgetRows);
        } catch (RuntimeException | Error failure) {
            // The merger may have dropped rows, as when the disk is full. Its runs are as they were.
            List<Run> runs = layers.remove(index).runs();
            layers.addAll(
                    index,
                    runs.stream().map(run -> new Layer(List.of(run), null)).toList());
            throw failure;
        }
        if (!merger.isDone()) {
            return false;
        }
        Run merged = merger.finish();
        if (merged.isEmpty()) {
            layers.remove(index);
        } else {
            layers.set(index, new Layer(List.of(merged), null));
        }
        return true;
    }

    private void publish() {
        trace = new Trace(order, runsOf(layers), demand);
    }

    private static List<Run> runsOf(List<Layer> someLayers) {
        List<Run> runs = new ArrayList<>();
        for (Layer layer : someLayers) {
            runs.addAll(layer.runs());
        }
        return runs;
    }

    /** One run, or several that are read as they are until their merge ends. */
    private record Layer(List<Run> runs, @Nullable Merger merger) {}
}
