package dev.freshet.dataflow.window;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Shifts numerics, dates, timestamps and intervals with SQL's own operators. */
final class ComputedShift implements Shift {
    private final Evaluator comparable;
    private final Evaluator shifted;
    private final ValueOrder order;
    private final boolean subtract;
    private final boolean upper;

    ComputedShift(Type type, Expression offset, boolean subtract, boolean upper) {
        Operand value = Operand.of(new Expression.ColumnRef(0, type));
        Expression sum = Typing.operator(subtract ? "-" : "+", value, Operand.of(offset));
        Type common = sum.type().unconstrained();
        this.comparable = Evaluator.of(List.of(Typing.cast(value, common)));
        this.shifted = Evaluator.of(List.of(sum));
        this.order = ValueOrder.of(common);
        this.subtract = subtract;
        this.upper = upper;
    }

    @Override
    public IntBinaryOperator over(Column column) {
        Batch rows = Batch.inserting(List.of(column), column.size());
        Evaluator.Values converted = comparable.evaluate(rows);
        Evaluator.Values sums = shifted.evaluate(rows);
        Column values = converted.columns().get(0);
        Column limits = sums.columns().get(0);
        return (row, base) -> {
            if (converted.failures().at(row) != null || converted.failures().at(base) != null) {
                // A date beyond the last timestamp is near only to itself.
                return column.compareExact(row, column, base);
            }
            boolean failed = sums.failures().at(base) != null;
            if (isInfinite(values, base) && (failed || isNaN(limits, base))) {
                return upper && !isNaN(values, row) ? -1 : 1;
            }
            if (failed) {
                // The limit lies between the finite values and one of the infinities.
                boolean finite = !isInfinite(values, row) && !isNaN(values, row);
                return finite ? (subtract ? 1 : -1) : order.compare(values, row, values, base);
            }
            return order.compare(values, row, limits, base);
        };
    }

    private static boolean isNaN(Column values, int row) {
        return values instanceof NumericColumn numerics && numerics.scales()[row] == NumericColumn.NAN;
    }

    private static boolean isInfinite(Column values, int row) {
        if (values instanceof NumericColumn numerics) {
            return !numerics.isFinite(row) && !isNaN(values, row);
        } else if (values instanceof LongColumn times) {
            return times.get(row) == Long.MIN_VALUE || times.get(row) == Long.MAX_VALUE;
        }
        return !Interval.read(values, row).isFinite();
    }
}
