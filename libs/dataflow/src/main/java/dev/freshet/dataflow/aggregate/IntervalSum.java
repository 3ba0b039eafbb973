package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums intervals, each field on its own. */
final class IntervalSum extends Sum {
    private static final int MONTHS = 0;
    private static final int DAYS = 1;
    private static final int MICROS = 2;
    private static final int POSITIVE_INFINITY = 3;
    private static final int NEGATIVE_INFINITY = 4;
    private static final String OUT_OF_RANGE = "interval out of range";

    private @Nullable Formula division;

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        Column values = arguments.get(0);
        for (int row = from; row < to; row++) {
            if (values.isNull(row)) {
                continue;
            }
            Interval value = Interval.read(values, row);
            if (value.isFinite()) {
                tallies.add(groups[row], MONTHS, value.months(), diffs[row]);
                tallies.add(groups[row], DAYS, value.days(), diffs[row]);
                tallies.add(groups[row], MICROS, value.micros(), diffs[row]);
            } else {
                tallies.count(groups[row], value.months() > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY, diffs[row]);
            }
        }
    }

    @Override
    long count(int group) {
        // A finite value is tallied three times.
        return super.count(group) - 2 * tallies.countOf(tallies.find(group, MONTHS));
    }

    @Override
    void appendSum(int group, ColumnBuilder out) {
        sum(group).appendTo(out);
    }

    @Override
    void appendAverage(int group, ColumnBuilder out) {
        if (division == null) {
            division = new Formula(Formula.apply("/", new ColumnRef(0, Type.INTERVAL), new ColumnRef(1, Type.DOUBLE)));
        }
        BytesColumn.Builder sum = new BytesColumn.Builder(1);
        sum(group).appendTo(sum);
        LongColumn count = LongColumn.of(Double.doubleToLongBits((double) count(group)));
        division.append(List.of(sum.build(), count), out);
    }

    private Interval sum(int group) {
        boolean positive = tallies.has(group, POSITIVE_INFINITY);
        boolean negative = tallies.has(group, NEGATIVE_INFINITY);
        if (positive != negative) {
            return positive ? Interval.INFINITY : Interval.NEGATIVE_INFINITY;
        }
        long months = field(group, MONTHS);
        long days = field(group, DAYS);
        Interval sum = new Interval((int) months, (int) days, field(group, MICROS));
        if (positive || months != sum.months() || days != sum.days() || !sum.isFinite()) {
            throw outOfRange(OUT_OF_RANGE);
        }
        return sum;
    }

    private long field(int group, int label) {
        int entry = tallies.find(group, label);
        if (!tallies.sumFitsLong(entry)) {
            throw outOfRange(OUT_OF_RANGE);
        }
        return tallies.longSum(entry);
    }
}
