package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** {@code width_bucket}. */
final class Buckets {
    static final String DESCRIPTION =
            "Which of so many equal buckets between two bounds the value is in; 0 or one more outside them.";

    private Buckets() {}

    static long ofNumeric(Row row) {
        long count = count(
                row,
                NumericFunctions.outline(row, 0),
                NumericFunctions.outline(row, 1),
                NumericFunctions.outline(row, 2));
        BigDecimal span = row.copyDecimal(2).subtract(row.copyDecimal(1));
        int direction = direction(span.signum());
        if (!row.isFiniteNumeric(0)) {
            return NumericFunctions.outline(row, 0) * direction < 0 ? 0 : beyond(count);
        }
        BigDecimal distance = row.copyDecimal(0).subtract(row.copyDecimal(1));
        if (distance.signum() * direction < 0) {
            return 0;
        } else if (distance.abs().compareTo(span.abs()) >= 0) {
            return beyond(count);
        }
        return distance.multiply(BigDecimal.valueOf(count))
                        .divide(span, 0, RoundingMode.DOWN)
                        .longValue()
                + 1;
    }

    static long ofDouble(Row row) {
        long count = count(row, row.getDouble(0), row.getDouble(1), row.getDouble(2));
        int direction = direction(row.getDouble(2) - row.getDouble(1));
        double value = direction * row.getDouble(0);
        double low = direction * row.getDouble(1);
        double high = direction * row.getDouble(2);
        if (value < low) {
            return 0;
        } else if (value >= high) {
            return beyond(count);
        }
        double share = Double.isInfinite(high - low)
                ? (value / 2 - low / 2) / (high / 2 - low / 2)
                : (value - low) / (high - low);
        return Math.min(count, (long) ((double) count * share) + 1);
    }

    private static long count(Row row, double value, double first, double second) {
        if (row.getLong(3) <= 0) {
            throw Errors.invalid("count must be greater than zero");
        } else if (Double.isNaN(value) || Double.isNaN(first) || Double.isNaN(second)) {
            throw Errors.invalid("operand, lower bound, and upper bound cannot be NaN");
        } else if (Double.isInfinite(first) || Double.isInfinite(second)) {
            throw Errors.invalid("lower and upper bounds must be finite");
        }
        return row.getLong(3);
    }

    private static int direction(double span) {
        if (span == 0) {
            throw Errors.invalid("lower bound cannot equal upper bound");
        }
        return span < 0 ? -1 : 1;
    }

    private static long beyond(long count) {
        return IntegerWidth.of(Type.INTEGER).add(count, 1);
    }
}
