package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.function.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Sums numerics. Each is tallied under its scale or its marker, since the sum has the greatest scale that is live. */
final class NumericSum extends Sum {
    private final Remainders wide = new Remainders();

    @Override
    void add(Column values, int[] groups, long[] diffs) {
        NumericColumn numerics = (NumericColumn) values;
        long[] digits = numerics.unscaled();
        byte[] scales = numerics.scales();
        for (int row = 0; row < values.size(); row++) {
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
        BigDecimal remainder = wide.of(group);
        BigDecimal sum = remainder == null ? BigDecimal.ZERO : remainder;
        int greatestScale = 0;
        for (int entry = tallies.first(group); entry != Tallies.NONE; entry = tallies.next(entry)) {
            if (tallies.countOf(entry) != 0) {
                int scale = tallies.label(entry);
                greatestScale = Math.max(greatestScale, scale);
                sum = sum.add(
                        tallies.sumFitsLong(entry)
                                ? BigDecimal.valueOf(tallies.longSum(entry), scale)
                                : new BigDecimal(tallies.copySum(entry), scale));
            }
        }
        return Numerics.checkLimits(sum.setScale(greatestScale, RoundingMode.UNNECESSARY));
    }
}
