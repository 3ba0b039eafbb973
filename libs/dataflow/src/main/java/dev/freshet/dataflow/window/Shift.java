package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import java.util.function.IntBinaryOperator;

/** Compares values with others to which an offset is added, or from which it is taken. It never overflows. */
@FunctionalInterface
interface Shift {
    /** Compares the value at one row with the shifted value at a second. Neither may be NULL. */
    IntBinaryOperator over(Column values);

    /**
     * The shift for a column's type.
     *
     * @param upper whether the shifted value is the greatest in a range. An infinity shifted by the opposite one leaves out
     *     no number, whichever end it is.
     */
    static Shift of(Type type, Expression offset, boolean subtract, boolean upper) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> ofLongs(longValue(offset, Type.BIGINT), subtract);
            case TIME -> ofLongs(Interval.read(Constants.evaluate(offset), 0).micros(), subtract);
            case REAL, DOUBLE -> ofFloats(Double.longBitsToDouble(longValue(offset, Type.DOUBLE)), subtract, upper);
            default -> new ComputedShift(type, offset, subtract, upper);
        };
    }

    private static long longValue(Expression constant, Type type) {
        return ((LongColumn) Constants.evaluate(Typing.cast(Operand.of(constant), type))).get(0);
    }

    private static Shift ofLongs(long offset, boolean subtract) {
        long distance = subtract ? -offset : offset;
        return column -> {
            long[] values = ((LongColumn) column).values();
            return (row, base) -> {
                long limit = values[base] + distance;
                boolean overflows = (limit < values[base]) != (distance < 0);
                return overflows ? -Long.signum(distance) : Long.compare(values[row], limit);
            };
        };
    }

    private static Shift ofFloats(double offset, boolean subtract, boolean upper) {
        double distance = subtract ? -offset : offset;
        return column -> {
            LongColumn values = (LongColumn) column;
            return (row, base) -> {
                double limit = values.getDouble(base) + distance;
                if (Double.isNaN(limit) && !Double.isNaN(values.getDouble(base))) {
                    limit = upper ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
                }
                // Adding zero makes the two zeros one.
                return Double.compare(values.getDouble(row) + 0.0, limit + 0.0);
            };
        };
    }
}
