package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;

/**
 * What became of a batch.
 *
 * @param errors of {@link RowError#TYPES}: one for each row that failed, with that row's diff, not consolidated
 */
public record Outcome(Batch rows, Batch errors) {
    static final Batch NO_ERRORS = new BatchBuilder(RowError.TYPES, 0).build();
}
