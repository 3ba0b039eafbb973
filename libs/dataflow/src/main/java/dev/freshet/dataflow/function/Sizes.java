package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/**
 * Keeps computed values from taking the heap. One value that is too large is an error of its row. Too many large values
 * are no row's fault: that failure is {@link ErrorCode#TOO_LARGE}, and the caller may try fewer rows at a time.
 */
public final class Sizes {
    private static final int MEGABYTE = 1 << 20;
    private static final int MAX_VALUE_BYTES = 64 * MEGABYTE;
    private static final int MAX_COLUMN_BYTES = 16 * MEGABYTE;

    private Sizes() {}

    /** Fails the row if its result is about to have this many bytes, and that is too many. */
    public static void checkValue(long bytes) {
        if (bytes > MAX_VALUE_BYTES) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "requested length too large: a computed value may have at most " + MAX_VALUE_BYTES / MEGABYTE
                            + " MB");
        }
    }

    /** Fails if a column that has more rows to come is already too large. */
    public static void checkColumn(ColumnBuilder unfinished) {
        if (unfinished instanceof BytesColumn.Builder values) {
            checkColumn(values.byteCount());
        }
    }

    /** Copies of a column's only value, unless they are too large. */
    public static Column repeat(Column value, int count) {
        if (value instanceof BytesColumn bytes) {
            checkColumn((count - 1L) * bytes.length(0));
        }
        return value.repeat(0, count);
    }

    private static void checkColumn(long bytes) {
        if (bytes > MAX_COLUMN_BYTES) {
            throw new FreshetException(
                    ErrorCode.TOO_LARGE,
                    "the values computed at one time take more than " + MAX_COLUMN_BYTES / MEGABYTE + " MB");
        }
    }
}
