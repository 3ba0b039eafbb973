package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value at a fraction of the way through the rows, or an array of them for an array of fractions. */
final class Percentile extends Listing {
    private static final ArrayForm FRACTIONS = new ArrayForm(Type.arrayOf(Type.DOUBLE));

    /** Absent for a single fraction. */
    private final @Nullable ArrayForm resultForm;
    /** Of a value, the next, and how far to go between them. Absent where the result is one of the values. */
    private final @Nullable Formula interpolation;

    Percentile(List<Type> arguments, boolean continuous) {
        Type type = arguments.get(0).unconstrained();
        resultForm = arguments.get(1).kind() == Kind.ARRAY ? new ArrayForm(Type.arrayOf(type)) : null;
        interpolation = continuous ? interpolation(type) : null;
    }

    @Override
    boolean skipsNulls() {
        return true;
    }

    @Override
    void appendOfRows(Batch rows, ColumnBuilder out) {
        if (resultForm == null || rows.column(1).isNull(0)) {
            appendAt(rows, rows.column(1), 0, out);
            return;
        }
        ArrayValue fractions = FRACTIONS.read(rows.column(1), 0);
        ColumnBuilder elements = rows.column(0).newBuilder(fractions.elements().size());
        for (int index = 0; index < fractions.elements().size(); index++) {
            appendAt(rows, fractions.elements(), index, elements);
        }
        resultForm.append(new ArrayValue(fractions.dimensions(), elements.build()), (BytesColumn.Builder) out);
    }

    private void appendAt(Batch rows, Column fractions, int index, ColumnBuilder out) {
        if (fractions.isNull(index)) {
            out.appendNull();
            return;
        }
        double fraction = ((LongColumn) fractions).getDouble(index);
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "percentile value " + TextForm.of(Type.DOUBLE).format(fractions, index)
                            + " is not between 0 and 1");
        }
        long count = Arrays.stream(rows.diffs(), 0, rows.size()).sum();
        double place = interpolation == null ? Math.max(0, Math.ceil(fraction * count) - 1) : fraction * (count - 1);
        long below = (long) place;
        if (interpolation == null || place == Math.floor(place)) {
            out.append(valueAt(rows, below), 0);
        } else {
            LongColumn share = LongColumn.of(Double.doubleToLongBits(place - Math.floor(place)));
            interpolation.append(List.of(valueAt(rows, below), valueAt(rows, below + 1), share), out);
        }
    }

    private static Column valueAt(Batch rows, long place) {
        int row = 0;
        for (long passed = rows.diff(0); passed <= place && row + 1 < rows.size(); passed += rows.diff(row)) {
            row++;
        }
        return rows.column(0).copyRange(row, row + 1);
    }

    private static Formula interpolation(Type type) {
        Expression low = new ColumnRef(0, type);
        Expression gap = Formula.apply("-", new ColumnRef(1, type), low);
        return new Formula(Formula.apply("+", low, Formula.apply("*", gap, new ColumnRef(2, Type.DOUBLE))));
    }
}
