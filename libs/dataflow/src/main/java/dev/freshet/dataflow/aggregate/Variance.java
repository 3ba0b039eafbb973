package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.function.Decimals;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;

/** Variances and standard deviations: of floats as a double, and otherwise as a numeric with PostgreSQL's scale. */
final class Variance extends Moments {
    Variance(Type type) {
        super(type, 1);
    }

    @Override
    void appendOfValues(AggregateFunction function, int group, ColumnBuilder out) {
        boolean ofSample = function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
        boolean isRoot = function == AggregateFunction.STDDEV_POP || function == AggregateFunction.STDDEV_SAMP;
        long freedom = count(group) - (ofSample ? 1 : 0);
        if (freedom == 0) {
            out.appendNull();
        } else if (out instanceof NumericColumn.Builder numerics) {
            appendNumeric(group, freedom, isRoot, numerics);
        } else {
            double variance = deviations(group, 0, 0) / freedom;
            ((LongColumn.Builder) out).appendDouble(isRoot ? Math.sqrt(variance) : variance);
        }
    }

    private void appendNumeric(int group, long freedom, boolean isRoot, NumericColumn.Builder out) {
        BigDecimal spread = copySpread(group, 0, 0);
        if (spread == null) {
            out.appendSpecial(NumericColumn.NAN);
        } else if (spread.signum() == 0) {
            out.appendNarrow(0, 0);
        } else {
            int scale = 2 * Objects.requireNonNull(sums[0].copyExact(group)).scale();
            BigDecimal variance = Decimals.divide(
                    spread.setScale(scale, RoundingMode.UNNECESSARY),
                    BigDecimal.valueOf(count(group)).multiply(BigDecimal.valueOf(freedom)));
            out.appendDecimal(isRoot ? root(variance) : variance);
        }
    }

    /** At the value's own scale. One digit more, cut short, is enough to round by. */
    private static BigDecimal root(BigDecimal value) {
        int scale = value.scale() + 1;
        return new BigDecimal(value.setScale(2 * scale).unscaledValue().sqrt(), scale)
                .setScale(value.scale(), RoundingMode.HALF_UP);
    }
}
