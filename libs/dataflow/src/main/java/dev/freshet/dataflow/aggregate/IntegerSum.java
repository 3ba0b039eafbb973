package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.function.Decimals;
import java.math.BigDecimal;

/** Sums integers, into a bigint or a numeric. */
final class IntegerSum extends Sum {
    @Override
    void add(Column values, int[] groups, long[] diffs) {
        long[] integers = ((LongColumn) values).values();
        for (int row = 0; row < values.size(); row++) {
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
                numerics.appendDecimal(copySum(entry));
            }
        } else if (tallies.sumFitsLong(entry)) {
            ((LongColumn.Builder) out).appendLong(tallies.longSum(entry));
        } else {
            throw outOfRange("bigint out of range");
        }
    }

    @Override
    void appendAverage(int group, ColumnBuilder out) {
        BigDecimal average = Decimals.divide(copySum(tallies.first(group)), BigDecimal.valueOf(count(group)));
        ((NumericColumn.Builder) out).appendDecimal(average);
    }

    private BigDecimal copySum(int entry) {
        return tallies.sumFitsLong(entry)
                ? BigDecimal.valueOf(tallies.longSum(entry))
                : new BigDecimal(tallies.copySum(entry));
    }
}
