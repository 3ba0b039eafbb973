package dev.freshet.dataflow.function;

import dev.freshet.columns.vector.Column;

/** Computes a function over whole columns. It may remember things between calls, so one thread uses it at a time. */
@FunctionalInterface
public interface Kernel {
    /**
     * Gives a value for each of {@code rowCount} rows. An argument, or the result, holds either a value per row or a
     * single value that stands for every row. A row that fails is added to {@code failures}, and its result is NULL.
     */
    Column apply(Column[] arguments, int rowCount, Failures failures);

    /** {@code row & rowMask(column)} is where an argument or a result keeps that row's value. */
    static int rowMask(Column column) {
        return column.size() == 1 ? 0 : -1;
    }
}
