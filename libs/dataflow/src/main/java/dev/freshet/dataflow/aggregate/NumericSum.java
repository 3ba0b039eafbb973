package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.function.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums numerics. Each is tallied under its scale or its marker, since the sum has the greatest scale that is live. */
final class NumericSum extends NumberSum {
    private final Remainders wide = new Remainders();

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        Column values = arguments.get(0);
        NumericColumn numerics = (NumericColumn) values;
        long[] digits = numerics.unscaled();
        byte[] scales = numerics.scales();
        for (int row = from; row < to; row++) {
            if (values.isNull(row)) {
                continue;
            }
            if (scales[row] >= 0) {
                tallies.add(groups[row], scales[row], digits[row], diffs[row]);
            } else if (scales[row] == NumericColumn.WIDE) {
                BigDecimal value = numerics.copyDecimal(row);
                tallies.count(groups[row], value.scale(), diffs[row]);
                wide.add(groups[row], value, diffs[row]);
            } else {
                tallies.count(groups[row], scales[row], diffs[row]);
            }
        }
    }

    @Override
    void write(int group, BytesColumn.Builder out) {
        super.write(group, out);
        wide.write(group, out);
    }

    @Override
    void read(int group, PackedState in, long copies) {
        super.read(group, in, copies);
        wide.read(group, in, copies);
    }

    @Override
    void appendSum(int group, ColumnBuilder out) {
        NumericColumn.Builder numerics = (NumericColumn.Builder) out;
        int entry = tallies.first(group);
        int scale = tallies.label(entry);
        if (tallies.next(entry) == Tallies.NONE
                && scale >= 0
                && scale <= NumericColumn.MAX_NARROW_SCALE
                && tallies.sumFitsLong(entry)
                && wide.of(group) == null) {
            numerics.appendNarrow(tallies.longSum(entry), scale);
        } else if (!appendSpecial(group, numerics)) {
            numerics.appendDecimal(copySum(group));
        }
    }

    @Override
    void appendAverage(int group, ColumnBuilder out) {
        NumericColumn.Builder numerics = (NumericColumn.Builder) out;
        if (!appendSpecial(group, numerics)) {
            numerics.appendDecimal(Decimals.divide(copySum(group), BigDecimal.valueOf(count(group))));
        }
    }

    @Override
    @Nullable
    BigDecimal copyExact(int group) {
        boolean special = tallies.has(group, NumericColumn.NAN)
                || tallies.has(group, NumericColumn.POSITIVE_INFINITY)
                || tallies.has(group, NumericColumn.NEGATIVE_INFINITY);
        return special ? null : copySum(group);
    }

    /** Returns whether the result is NaN or infinite, and so was appended. */
    private boolean appendSpecial(int group, NumericColumn.Builder out) {
        boolean positive = tallies.has(group, NumericColumn.POSITIVE_INFINITY);
        boolean negative = tallies.has(group, NumericColumn.NEGATIVE_INFINITY);
        if (tallies.has(group, NumericColumn.NAN) || (positive && negative)) {
            out.appendSpecial(NumericColumn.NAN);
        } else if (positive || negative) {
            out.appendSpecial(positive ? NumericColumn.POSITIVE_INFINITY : NumericColumn.NEGATIVE_INFINITY);
        } else {
            return false;
        }
        return true;
    }

    private BigDecimal copySum(int group) {
        BigDecimal sum = wide.orZero(group);
        int greatestScale = 0;
        for (int entry = tallies.first(group); entry != Tallies.NONE; entry = tallies.next(entry)) {
            if (tallies.countOf(entry) != 0) {
                greatestScale = Math.max(greatestScale, tallies.label(entry));
                sum = sum.add(tallies.copyDecimal(entry));
            }
        }
        return Numerics.checkLimits(sum.setScale(greatestScale, RoundingMode.UNNECESSARY));
    }
}
