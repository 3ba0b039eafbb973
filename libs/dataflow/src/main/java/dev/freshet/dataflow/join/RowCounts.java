package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a condition decides: for each distinct row, its copies and the pairs that they are in. A lost partner is then a
 * subtraction, and not a search for another.
 */
final class RowCounts implements Partners {
    private final boolean reportsMatched;
    private final int width;
    private final List<Integer> columnsInPair;
    private final RowOrder rowOrder;
    private final RowOrder stateOrder;
    /** Each row, then its copies, then its pairs. In exact order, so that a whole row seeks its own entry. */
    private final Spine state;

    /** @param offset where a pair has this side's first column */
    RowCounts(List<Type> types, int offset, boolean reportsMatched, Consumer<Spine> keep) {
        this.reportsMatched = reportsMatched;
        this.width = types.size();
        this.columnsInPair = IntStream.range(offset, offset + width).boxed().toList();
        this.rowOrder = RowOrder.of(types, List.of());
        this.stateOrder = RowOrder.of(
                Stream.concat(types.stream(), Stream.of(Type.BIGINT, Type.BIGINT))
                        .toList(),
                List.of());
        this.state = new Spine(Trace.empty(stateOrder));
        keep.accept(state);
    }

    @Override
    public Round begin(JoinSide.Moment own, JoinSide.Moment other, Step step) {
        RunBuilder paired = step.newRun(rowOrder);
        return new Round(
                pairs -> paired.add(pairs.project(columnsInPair)),
                () -> new Update(step).apply(step.collect(own.changes().get(), rowOrder), paired.build()));
    }

    private long reportedCopies(long copies, long pairs) {
        return (pairs > 0) == reportsMatched ? copies : 0;
    }

    /** One step's pass over the entries that change. */
    private final class Update {
        private final Step step;
        private final TraceCursor entries = state.trace().cursor();
        private final RunBuilder stateChanges;
        private final RunBuilder output;
        private final Splicer entryRows = new Splicer(rowOrder.types());
        private final Splicer outputRows = new Splicer(rowOrder.types());
        private LongColumn.Builder entryCopies = new LongColumn.Builder(4);
        private LongColumn.Builder entryPairs = new LongColumn.Builder(4);

        Update(Step step) {
            this.step = step;
            this.stateChanges = step.newRun(stateOrder);
            this.output = step.newRun(rowOrder);
        }

        Rows apply(Run copyChanges, Run pairChanges) {
            TraceCursor copies = everyRow(copyChanges);
            TraceCursor pairs = everyRow(pairChanges);
            boolean hasCopies = copies.next();
            boolean hasPairs = pairs.next();
            while (hasCopies || hasPairs) {
                int first = hasCopies && hasPairs
                        ? rowOrder.compare(copies.batch(), copies.row(), pairs.batch(), pairs.row())
                        : Boolean.compare(hasPairs, hasCopies);
                TraceCursor least = first <= 0 ? copies : pairs;
                change(least.batch(), least.row(), first <= 0 ? copies.diff() : 0, first >= 0 ? pairs.diff() : 0);
                hasCopies = first <= 0 ? copies.next() : hasCopies;
                hasPairs = first >= 0 ? pairs.next() : hasPairs;
                if (entryRows.isFull() || outputRows.isFull()) {
                    flush();
                }
            }
            flush();
            step.touch(entries.visitedRows());
            state.add(stateChanges.build());
            return Rows.of(output.build());
        }

        private static TraceCursor everyRow(Run run) {
            TraceCursor cursor = Trace.of(run).cursor();
            cursor.seek(KeyBound.NONE.key(), 0);
            return cursor;
        }

        private void change(Batch batch, int row, long moreCopies, long morePairs) {
            entries.seek(batch, row);
            boolean known = entries.next();
            long copies = known ? ((LongColumn) entries.batch().column(width)).get(entries.row()) : 0;
            long pairs = known ? ((LongColumn) entries.batch().column(width + 1)).get(entries.row()) : 0;
            long newCopies = Math.addExact(copies, moreCopies);
            long newPairs = Math.addExact(pairs, morePairs);
            addEntry(batch, row, copies, pairs, -1);
            addEntry(batch, row, newCopies, newPairs, 1);
            long diff = reportedCopies(newCopies, newPairs) - reportedCopies(copies, pairs);
            if (diff != 0) {
                outputRows.add(batch, row, diff);
            }
        }

        private void addEntry(Batch batch, int row, long copies, long pairs, long diff) {
            if (copies != 0) {
                entryRows.add(batch, row, diff);
                entryCopies.appendLong(copies);
                entryPairs.appendLong(pairs);
            }
        }

        private void flush() {
            step.touch(entryRows.size());
            if (!entryRows.isEmpty()) {
                stateChanges.add(Batches.tag(Batches.tag(entryRows.take(), entryCopies.build()), entryPairs.build()));
                entryCopies = new LongColumn.Builder(4);
                entryPairs = new LongColumn.Builder(4);
            }
            if (!outputRows.isEmpty()) {
                output.add(outputRows.take());
            }
        }
    }
}
