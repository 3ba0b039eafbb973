package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.function.Decimals;
import java.math.BigDecimal;
import java.util.List;

/** Sums integers, into a bigint or a numeric. */
final class IntegerSum extends NumberSum {
    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        Column values = arguments.get(0);
        long[] integers = ((LongColumn) values).values();
        for (int row = from; row < to; row++) {
            if (!values.isNull(row)) {
                tallies.add(groups[row], 0, integers[row], diffs[row]);
            }
        }
    }

    @Override
    void appendSum(int group, ColumnBuilder out) {
        int entry = tallies.first(group);
        if (out instanceof NumericColumn.Builder numerics) {
            if (tallies.sumFitsLong(entry)) {
                numerics.appendNarrow(tallies.longSum(entry), 0);
            } else {
                numerics.appendDecimal(tallies.copyDecimal(entry));
            }
        } else if (tallies.sumFitsLong(entry)) {
            ((LongColumn.Builder) out).appendLong(tallies.longSum(entry));
        } else {
            throw outOfRange("bigint out of range");
        }
    }

    @Override
    void appendAverage(int group, ColumnBuilder out) {
        BigDecimal average =
                Decimals.divide(tallies.copyDecimal(tallies.first(group)), BigDecimal.valueOf(count(group)));
        ((NumericColumn.Builder) out).appendDecimal(average);
    }

    @Override
    BigDecimal copyExact(int group) {
        return tallies.copyDecimal(tallies.first(group));
    }
}
