package dev.freshet.dataflow.topk;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.RowSink;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.Walker;
import java.util.ArrayList;
import java.util.List;

/**
 * The first so many rows of each group.
 *
 * <p>Rows come in units: the copies of one row or, where ties are kept, all peers. A group's mark is a row of the last unit
 * that is taken, then how many rows come before that unit, and how many up to its end.
 *
 * <p>Invariant: fewer than {@code count} rows come before the marked unit, and either the count is reached within it or no
 * row follows. In that case the unit itself may have gone. An empty group has no mark.
 */
final class Cut {
    private final RowOrder order;
    private final int groupKeys;
    private final long count;
    private final boolean withTies;
    private final RowOrder markOrder;
    private final Spine marks;

    Cut(RowOrder order, List<Integer> groupColumns, long count, boolean withTies) {
        List<Type> markTypes = new ArrayList<>(order.types());
        markTypes.addAll(List.of(Type.BIGINT, Type.BIGINT));
        this.order = order;
        this.groupKeys = groupColumns.size();
        this.count = count;
        this.withTies = withTies;
        this.markOrder = RowOrder.of(markTypes, groupColumns);
        this.marks = new Spine(Trace.empty(markOrder));
    }

    Spine marks() {
        return marks;
    }

    /** How the rows before the cut change. {@code rows} have had the change already. */
    Run move(Trace rows, Run change, Step step) {
        Move move = new Move(rows.walker(), step);
        for (Batch batch : change.batches()) {
            for (int row = 0; row < batch.size(); row++) {
                move.apply(batch, row);
            }
            step.touch(batch.size());
        }
        return move.finish();
    }

    /** One step's work, a group at a time. */
    private final class Move {
        private final Walker rows;
        private final Walker storedMarks = marks.trace().walker();
        private final Step step;
        private final RowSink output = new RowSink(order);
        private final RunBuilder markChanges = new RunBuilder(markOrder);
        private BatchBuilder pendingMarks = new BatchBuilder(markOrder.types(), 1);
        private boolean inGroup;
        private boolean wasMarked;

        /** Holds a row of the marked unit or, in a group that has no mark yet, any row. */
        private Batch mark = KeyBound.NONE.key();

        private int markRow;
        private long before;
        private long through;

        /** Whether the mark may have to move, and so has been taken out of the stored ones. */
        private boolean lifted;

        Move(Walker rows, Step step) {
            this.rows = rows;
            this.step = step;
        }

        void apply(Batch change, int row) {
            if (!inGroup || order.compareKeys(groupKeys, change, row, mark, markRow) != 0) {
                endGroup();
                startGroup(change, row);
            }
            int side = wasMarked ? compareToMark(change, row) : 1;
            if (side <= 0 || through < count) {
                lift();
            }
            if (side <= 0) {
                output.add(change, row, change.diff(row));
                before = Math.addExact(before, side < 0 ? change.diff(row) : 0);
                through = Math.addExact(through, change.diff(row));
            }
        }

        Run finish() {
            endGroup();
            markChanges.add(pendingMarks.build());
            marks.add(markChanges.build());
            return output.build();
        }

        private void startGroup(Batch change, int row) {
            storedMarks.seek((stored, at) -> order.compareKeys(groupKeys, stored, at, change, row) < 0);
            inGroup = true;
            lifted = false;
            wasMarked = storedMarks.next(groupKeys, change, row);
            mark = wasMarked ? storedMarks.batch() : change;
            markRow = wasMarked ? storedMarks.row() : row;
            before = wasMarked ? storedCount(0) : 0;
            through = wasMarked ? storedCount(1) : 0;
        }

        private void lift() {
            if (!lifted && wasMarked) {
                noteMark(-1);
                output.add(mark, markRow, surplus());
            }
            lifted = true;
        }

        private void endGroup() {
            if (lifted) {
                rows.seek((batch, row) -> wasMarked
                        ? compareToMark(batch, row) <= 0
                        : order.compareKeys(groupKeys, batch, row, mark, markRow) < 0);
                if (before >= count) {
                    retreat();
                }
                advance();
                if (through > 0) {
                    output.add(mark, markRow, -surplus());
                    noteMark(1);
                }
            }
            step.touch(rows.takeVisitedRows() + storedMarks.takeVisitedRows());
        }

        /** Gives up whole units until the count is no longer reached. */
        private void retreat() {
            while (through >= count && rows.previous(groupKeys, mark, markRow)) {
                markCurrent();
                do {
                    take(-rows.diff());
                } while (withTies && rows.previous(order.key().size(), mark, markRow));
            }
        }

        /** Takes whole units until the count is reached. */
        private void advance() {
            while (through < count && rows.next(groupKeys, mark, markRow)) {
                markCurrent();
                before = through;
                do {
                    take(rows.diff());
                } while (withTies && rows.next(order.key().size(), mark, markRow));
            }
        }

        private void markCurrent() {
            mark = rows.batch();
            markRow = rows.row();
        }

        private void take(long copies) {
            output.add(rows.batch(), rows.row(), copies);
            through = Math.addExact(through, copies);
            step.touch(rows.takeVisitedRows());
        }

        /** The copies of the marked row that lie beyond the count. */
        private long surplus() {
            return withTies ? 0 : Math.max(0, through - count);
        }

        private int compareToMark(Batch batch, int row) {
            return withTies
                    ? order.compareKeys(order.key().size(), batch, row, mark, markRow)
                    : order.compare(batch, row, mark, markRow);
        }

        private long storedCount(int index) {
            return ((LongColumn) mark.column(order.types().size() + index)).get(markRow);
        }

        private void noteMark(long diff) {
            int width = order.types().size();
            for (int column = 0; column < width; column++) {
                pendingMarks.column(column).append(mark.column(column), markRow);
            }
            ((LongColumn.Builder) pendingMarks.column(width)).appendLong(before);
            ((LongColumn.Builder) pendingMarks.column(width + 1)).appendLong(through);
            pendingMarks.endRow(diff);
            if (pendingMarks.size() == Batch.TARGET_ROWS) {
                markChanges.add(pendingMarks.build());
                pendingMarks = new BatchBuilder(markOrder.types(), Batch.TARGET_ROWS);
            }
        }
    }
}
