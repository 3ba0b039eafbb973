package dev.freshet.dataflow.recursion;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;

/** UNION ALL admits every row, unless its copies have multiplied so far that another round might overflow the count. */
final class AllRows implements Admission {
    private static final long MAX_COPIES = 1L << 40;
    private static final RowError TOO_MANY = new RowError(
            ErrorCode.ITERATION_LIMIT,
            "a recursive query derives one row more than " + MAX_COPIES
                    + " times in a round; its data may have a cycle",
            null,
            null);

    private final Spine derivations;

    AllRows(Spine derivations) {
        this.derivations = derivations;
    }

    @Override
    public Run settle(long round, Run derived, Step step) {
        RowOrder order = derived.order();
        RunBuilder admitted = new RunBuilder(order);
        Trace before = derivations.trace();
        for (Batch batch : derived.batches()) {
            long[] copies = copiesIn(before, batch, step);
            BatchBuilder changes = new BatchBuilder(order.types(), batch.size());
            for (int row = 0; row < batch.size(); row++) {
                long old = copies[row];
                long now = old + batch.diff(row);
                step.fail(TOO_MANY, (now > MAX_COPIES ? 1 : 0) - (old > MAX_COPIES ? 1 : 0));
                changes.append(batch, row, (now > MAX_COPIES ? 0 : now) - (old > MAX_COPIES ? 0 : old));
            }
            admitted.add(changes.build());
        }
        derivations.add(derived);
        return admitted.build();
    }

    @Override
    public long nextDoubt() {
        return Long.MAX_VALUE;
    }

    private static long[] copiesIn(Trace trace, Batch rows, Step step) {
        long[] copies = new long[rows.size()];
        TraceCursor cursor = trace.cursor();
        Batch keys = rows.project(trace.order().key());
        for (int row = 0; row < rows.size(); row++) {
            // Rows that differ only in spelling share a key, and a cursor cannot go back.
            if (row > 0 && trace.order().compareKeys(keys.width(), rows, row - 1, rows, row) == 0) {
                cursor = trace.cursor();
            }
            cursor.seek(keys, row);
            while (cursor.next()) {
                copies[row] += trace.order().compare(cursor.batch(), cursor.row(), rows, row) == 0 ? cursor.diff() : 0;
            }
        }
        step.touch(cursor.visitedRows());
        return copies;
    }
}
