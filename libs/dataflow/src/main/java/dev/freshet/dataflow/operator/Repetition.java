package dev.freshet.dataflow.operator;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;

/** Multiplies each row's diff by one of its columns. */
final class Repetition {
    private Repetition() {}

    static Batch repeat(Batch batch, int countColumn) {
        LongColumn counts = (LongColumn) batch.column(countColumn);
        int[] rows = new int[batch.size()];
        long[] diffs = new long[batch.size()];
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            if (!counts.isNull(row) && counts.get(row) > 0) {
                rows[kept] = row;
                diffs[kept++] = Math.multiplyExact(batch.diff(row), counts.get(row));
            }
        }
        return new Batch(batch.gather(rows, kept).columns(), diffs, kept);
    }
}
