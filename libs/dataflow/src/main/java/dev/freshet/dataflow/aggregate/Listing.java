package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.List;

/** Computes an order-sensitive aggregate from all of a group's rows. One thread uses it at a time. */
abstract sealed class Listing permits StringListing, ArrayListing, JsonListing {
    /** A few rows with many copies each must not be able to fill the heap. */
    private static final long MAX_LISTED_BYTES = 128L << 20;

    static Listing of(AggregateFunction function, List<Type> arguments) {
        return switch (function) {
            case STRING_AGG -> new StringListing();
            case ARRAY_AGG -> new ArrayListing(arguments.get(0));
            case JSON_AGG, JSON_OBJECT_AGG -> new JsonListing(arguments, false);
            case JSONB_AGG, JSONB_OBJECT_AGG -> new JsonListing(arguments, true);
            default -> throw new IllegalArgumentException(function + " needs no list");
        };
    }

    /** Whether the rows whose first argument is NULL are to be left out before it sees them. */
    abstract boolean skipsNulls();

    /**
     * @param rows the arguments in order, each row as often as its diff says
     * @throws FreshetException if the rows have no result, and then appends nothing
     */
    final void append(Batch rows, ColumnBuilder out) {
        if (rows.isEmpty()) {
            out.appendNull();
        } else {
            appendOfRows(rows, out);
        }
    }

    abstract void appendOfRows(Batch rows, ColumnBuilder out);

    /** Refuses rows that would take too much room with each copy written out. */
    static void checkSize(Batch rows) {
        double bytes = 0;
        for (Column column : rows.columns()) {
            for (int row = 0; row < rows.size(); row++) {
                bytes += (double) rows.diff(row)
                        * (column instanceof BytesColumn values ? values.length(row) + 1 : Long.BYTES);
            }
        }
        if (bytes > MAX_LISTED_BYTES) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "the values that an aggregate lists for one group exceed " + (MAX_LISTED_BYTES >> 20) + " MB");
        }
    }

    static FreshetException invalid(String message) {
        return new FreshetException(ErrorCode.INVALID_VALUE, message);
    }
}
