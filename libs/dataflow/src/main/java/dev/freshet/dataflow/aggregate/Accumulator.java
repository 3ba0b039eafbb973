package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.List;

/** What some aggregates need to know of their arguments, for each of some groups, in a form that adds and subtracts. */
abstract sealed class Accumulator permits Count, Sum, Moments, Bits {
    final Tallies tallies = new Tallies();

    /** Adds each of a range of rows that has no NULL to the group at its position, as often as its diff says. */
    abstract void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs);

    void write(int group, BytesColumn.Builder out) {
        tallies.write(group, out);
    }

    /** Adds some copies of what {@link #write} wrote. */
    void read(int group, PackedState in, long copies) {
        tallies.read(group, in, copies);
    }

    /** How many of the group's rows have no NULL. */
    long count(int group) {
        return tallies.totalCount(group);
    }

    /** @throws FreshetException if the result does not fit its type, and then appends nothing */
    final void appendResult(AggregateFunction function, int group, ColumnBuilder out) {
        long count = count(group);
        if (function == AggregateFunction.COUNT || function == AggregateFunction.REGR_COUNT) {
            ((LongColumn.Builder) out).appendLong(count);
        } else if (count == 0) {
            out.appendNull();
        } else {
            appendOfValues(function, group, out);
        }
    }

    /** The result, other than a count, of a group that has values. */
    abstract void appendOfValues(AggregateFunction function, int group, ColumnBuilder out);

    static FreshetException outOfRange(String message) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, message);
    }

    /** Refuses a float that was rounded from a finite value to an infinity. */
    static double checked(double rounded) {
        if (Double.isInfinite(rounded)) {
            throw outOfRange("value out of range: overflow");
        }
        return rounded;
    }
}
