package dev.freshet.transform.mirror;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import dev.freshet.model.catalog.Mirror;
import java.util.Arrays;

/** Replays operations on a table without a key. They carry whole rows, so their order does not matter. */
final class KeylessReplay {
    private KeylessReplay() {}

    static Run netChange(Mirror mirror, Trace contents, RowChanges changes) {
        Batch rows = changes.rows();
        long[] diffs = new long[rows.size()];
        Arrays.setAll(diffs, row -> changes.removes(row) ? -1 : 1);
        Run change = Run.of(contents.order(), new Batch(rows.columns(), diffs, rows.size()));
        requireRemovedRows(mirror, contents.cursor(), change);
        return change;
    }

    private static void requireRemovedRows(Mirror mirror, TraceCursor cursor, Run change) {
        for (Batch batch : change.batches()) {
            for (int row = 0; row < batch.size(); row++) {
                if (batch.diff(row) < 0) {
                    cursor.seek(batch, row);
                    if (!cursor.next() || cursor.diff() + batch.diff(row) < 0) {
                        throw new DivergenceException(mirror, RowChanges.MISSING_ROW, batch, row);
                    }
                }
            }
        }
    }
}
