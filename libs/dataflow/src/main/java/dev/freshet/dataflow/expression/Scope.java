package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Failures;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows that an expression is evaluated for, numbered from 0, and which of them have failed. */
final class Scope {
    private final Batch batch;
    /** Where each row is in the batch; absent when the scope is the whole batch. */
    private final int @Nullable [] positions;

    private final int rowCount;
    private final Failures failures;
    private @Nullable Column @Nullable [] gathered;

    private Scope(Batch batch, int @Nullable [] positions, int rowCount) {
        this.batch = batch;
        this.positions = positions;
        this.rowCount = rowCount;
        this.failures = new Failures(rowCount);
    }

    static Scope of(Batch batch) {
        return new Scope(batch, null, batch.size());
    }

    static int[] allRows(int count) {
        int[] rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
        return rows;
    }

    int rowCount() {
        return rowCount;
    }

    Batch batch() {
        return batch;
    }

    /** Where the rows are in the batch, in an array that the caller may keep. */
    int[] positions() {
        return positions == null ? allRows(rowCount) : Arrays.copyOf(positions, rowCount);
    }

    Failures failures() {
        return failures;
    }

    /** An input column. Only those that are asked for are gathered. */
    Column column(int index) {
        if (positions == null) {
            return batch.column(index);
        }
        if (gathered == null) {
            gathered = new Column[batch.width()];
        }
        Column column = gathered[index];
        if (column == null) {
            column = batch.column(index).gather(positions, rowCount);
            gathered[index] = column;
        }
        return column;
    }

    /** The first {@code count} of {@code rows}, which ascend and stay as they are while the result is evaluated. */
    Scope select(int[] rows, int count) {
        if (count == rowCount) {
            return new Scope(batch, positions, count);
        }
        if (positions == null) {
            return new Scope(batch, rows, count);
        }
        int[] selected = new int[count];
        for (int index = 0; index < count; index++) {
            selected[index] = positions[rows[index]];
        }
        return new Scope(batch, selected, count);
    }

    /** Takes over the failures of a scope that was selected with {@code rows}. */
    void adoptFailures(Scope selection, int[] rows) {
        if (selection.failures.isEmpty()) {
            return;
        }
        for (int index = 0; index < selection.rowCount; index++) {
            RowError error = selection.failures.at(index);
            if (error != null) {
                failures.add(rows[index], error);
            }
        }
    }
}
