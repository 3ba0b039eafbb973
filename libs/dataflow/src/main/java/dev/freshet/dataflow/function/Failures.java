package dev.freshet.dataflow.function;

import dev.freshet.columns.error.RowError;
import org.jspecify.annotations.Nullable;

/** Which of a number of rows have failed, each with its first error. It costs nothing until one does. */
public final class Failures {
    private final int rowCount;
    private @Nullable RowError @Nullable [] errors;
    private int count;

    public Failures(int rowCount) {
        this.rowCount = rowCount;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** The number of rows that failed. */
    public int count() {
        return count;
    }

    /** The row's error, or null if it has not failed. */
    public @Nullable RowError at(int row) {
        return errors == null ? null : errors[row];
    }

    /** Does nothing to a row that has already failed. */
    public void add(int row, RowError error) {
        if (errors == null) {
            errors = new RowError[rowCount];
        }
        if (errors[row] == null) {
            errors[row] = error;
            count++;
        }
    }

    /** Fails as the first row that failed did, if any has. */
    public void throwFirst() {
        for (int row = 0; row < rowCount && count > 0; row++) {
            RowError error = at(row);
            if (error != null) {
                throw error.toException();
            }
        }
    }
}
