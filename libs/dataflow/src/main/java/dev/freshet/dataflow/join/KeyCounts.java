package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Quota;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where keys alone decide: how many rows the other side has under each key. The rows of a key are read only when its
 * count leaves or reaches zero, which changes the output for every one of them.
 */
final class KeyCounts implements Partners {
    private static final int[] NO_COLUMNS = {};

    private final Keys ownKeys;
    private final Keys otherKeys;
    private final boolean reportsMatched;
    private final RowOrder order;
    private final Finder finder;
    /** Each spelling of a key, with its count as the diff. */
    private final Spine counts;

    KeyCounts(JoinSide own, JoinSide other, boolean reportsMatched, Consumer<Spine> keep) {
        this.ownKeys = own.keys();
        this.otherKeys = other.keys();
        this.reportsMatched = reportsMatched;
        this.order = Lookup.probeOrder(other.order, otherKeys.columns().size());
        this.finder = new KeyFinder(order);
        this.counts = new Spine(Trace.empty(order));
        keep.accept(counts);
    }

    @Override
    public Round begin(JoinSide.Moment own, JoinSide.Moment other, Step step) {
        return new Round(pairs -> {}, () -> {
            Rows flipped = count(other.changes().get(), own.before(), step);
            return Batches.inTurn(List.of(
                    // Before a first step there were no rows to flip.
                    () -> step.mode() == Step.Mode.START ? Rows.NONE : flipped,
                    () -> Mapping.over(own.changes().get(), this::reported, step)));
        });
    }

    /** Counts the other side's changes at once, and gives how they change the report of some own rows. */
    Rows count(Rows otherChanges, KeyedRows own, Step step) {
        Run changes = step.collect(
                Mapping.over(
                        otherChanges,
                        (rows, unused) -> otherKeys.matchable(rows).project(otherKeys.columns()),
                        step),
                order);
        Trace before = counts.trace();
        counts.add(changes);
        Trace after = counts.trace();
        List<Batch> batches = changes.batches();
        return Rows.concat(IntStream.range(0, batches.size()).iterator(), index -> {
            Batch flips = flips(batches.get(index), index == 0 ? null : batches.get(index - 1), before, after, step);
            Rows tagged = new Pairs(flips.project(List.of()), own.find(flips, Quota.NONE), true);
            return Mapping.over(tagged, (rows, unused) -> Batches.untag(rows), step);
        });
    }

    /**
     * The keys whose counts left or reached zero, with a diff of 1 if their rows are now reported and -1 if no longer.
     *
     * @param earlier the batch before this one, if there is one
     */
    private Batch flips(Batch keys, @Nullable Batch earlier, Trace before, Trace after, Step step) {
        boolean[] had = present(before, keys, step);
        boolean[] has = present(after, keys, step);
        boolean[] flipped = new boolean[keys.size()];
        long[] diffs = new long[keys.size()];
        for (int row = 0; row < flipped.length; row++) {
            boolean respelled = row > 0
                    ? order.compareKeys(keys.width(), keys, row - 1, keys, row) == 0
                    : earlier != null && order.compareKeys(keys.width(), earlier, earlier.size() - 1, keys, 0) == 0;
            flipped[row] = had[row] != has[row] && !respelled;
            diffs[row] = has[row] == reportsMatched ? 1 : -1;
        }
        return Batches.select(new Batch(keys.columns(), diffs, keys.size()), flipped, true);
    }

    private Batch reported(Batch rows, Step step) {
        step.touch(rows.size());
        boolean[] matched = present(counts.trace(), rows.project(ownKeys.columns()), step);
        boolean[] unmatchable = ownKeys.unmatchable(rows);
        for (int row = 0; row < matched.length; row++) {
            matched[row] &= !unmatchable[row];
        }
        return Batches.select(rows, matched, reportsMatched);
    }

    private boolean[] present(Trace trace, Batch keys, Step step) {
        boolean[] marks = new boolean[keys.size()];
        step.drain(finder.find(trace, NO_COLUMNS, keys, Quota.NONE, step), found -> Batches.mark(found, marks));
        return marks;
    }
}
