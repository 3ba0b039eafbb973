package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.Walker;

/** Turns a change of rows into a change of entries. A row's copies come and go at the end of those that it has. */
final class Edits {
    private final Entries entries;
    private final Walker stored;
    private final Effort effort;
    private final BatchBuilder edits;

    private Edits(Entries entries, Trace stored, Step step) {
        this.entries = entries;
        this.stored = stored.walker();
        this.effort = new Effort(step);
        this.edits = new BatchBuilder(entries.order.types(), 2);
    }

    /** In order, the stored entries that go, and for those that come a blank one, with NULLs after its copy's number. */
    static Batch of(Entries entries, Trace stored, Run change, Step step) {
        Edits edits = new Edits(entries, stored, step);
        for (Batch batch : change.batches()) {
            for (int row = 0; row < batch.size(); row++) {
                edits.add(batch, row);
            }
        }
        return edits.edits.build();
    }

    private void add(Batch change, int row) {
        RowOrder order = entries.inputOrder;
        int keyLength = order.key().size();
        stored.seek((batch, at) -> order.compare(batch, at, change, row) <= 0);
        boolean present = stored.previous(keyLength, change, row)
                && order.compare(stored.batch(), stored.row(), change, row) == 0;
        long before = present ? copy(stored.batch(), stored.row()) + 1 : 0;
        long after = before + change.diff(row);
        if (after < 0) {
            throw new IllegalStateException("a row that is not there was retracted");
        }
        long bytes = entries.bytesPerEntry(change);
        for (long copy = before; copy < after; copy++) {
            addBlank(change, row, copy);
            effort.spend(1, bytes);
        }
        if (after < before) {
            stored.seek((batch, at) -> {
                int comparison = order.compare(batch, at, change, row);
                return comparison < 0 || (comparison == 0 && copy(batch, at) < after);
            });
            for (long copy = after; copy < before && stored.next(keyLength, change, row); copy++) {
                edits.append(stored.batch(), stored.row(), -1);
                effort.spend(stored.takeVisitedRows(), bytes);
            }
        }
        effort.spend(stored.takeVisitedRows(), 0);
    }

    private void addBlank(Batch change, int row, long copy) {
        for (int column = 0; column < change.width(); column++) {
            edits.column(column).append(change.column(column), row);
        }
        ((LongColumn.Builder) edits.column(entries.copyColumn())).appendLong(copy);
        for (int column = entries.copyColumn() + 1;
                column < entries.order.types().size();
                column++) {
            edits.column(column).appendNull();
        }
        edits.endRow(1);
    }

    private long copy(Batch stored, int row) {
        return ((LongColumn) stored.column(entries.copyColumn())).get(row);
    }
}
