package dev.freshet.dataflow.function;

import dev.freshet.columns.vector.ColumnBuilder;

/** The rows that a table function gives for one row of arguments. */
public interface Cursor {
    /** Moves to the first or next row, if there is one. Once it is false, or has failed, the cursor is finished with. */
    boolean advance();

    /** Appends one column of the current row. It does not fail. */
    void append(int column, ColumnBuilder out);
}
