package dev.freshet.model.catalog;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import java.util.stream.IntStream;

/** {@code on_error = 'skip'}: a relation's deltas as its readers and its views see them. */
public final class Skipping {
    private Skipping() {}

    /** Leaves out the errors of single rows. Those of the whole relation stay, since its rows are then not current. */
    public static Delta apply(Relation relation, Delta stored) {
        return stored.errors().isEmpty() ? stored : new Delta(stored.rows(), apply(relation, stored.errors()));
    }

    /** Those of a relation's stored errors that fail a read. */
    public static Run apply(Relation relation, Run stored) {
        if (!(relation instanceof Subsource subsource && subsource.options().onError() == OnError.SKIP)) {
            return stored;
        }
        RunBuilder kept = new RunBuilder(Delta.ERROR_ORDER);
        for (Batch errors : stored.batches()) {
            int[] rows = IntStream.range(0, errors.size())
                    .filter(row -> !RowError.read(errors, row).isOfOneRow())
                    .toArray();
            kept.add(errors.gather(rows, rows.length));
        }
        return kept.build();
    }
}
