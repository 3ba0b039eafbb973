package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The value at a fraction of the way through the rows, or an array of them for an array of fractions. */
final class Percentile {
    private static final ArrayForm FRACTIONS = new ArrayForm(Type.arrayOf(Type.DOUBLE));

    private final Type type;
    /** Absent for a single fraction. */
    private final @Nullable ArrayForm resultForm;
    /** Of a value, the next, and how far to go between them. Absent where the result is one of the values. */
    private final @Nullable Formula interpolation;

    Percentile(List<Type> arguments, boolean continuous) {
        type = arguments.get(0).unconstrained();
        resultForm = arguments.get(1).kind() == Kind.ARRAY ? new ArrayForm(Type.arrayOf(type)) : null;
        interpolation = continuous ? interpolation(type) : null;
    }

    /** The places, counted from 0, of the first value that each valid fraction needs. */
    LongStream places(Column argument, int row, long count) {
        if (argument.isNull(row)) {
            return LongStream.empty();
        }
        LongColumn fractions = (LongColumn)
                (resultForm == null
                        ? argument.copyRange(row, row + 1)
                        : FRACTIONS.read(argument, row).elements());
        return IntStream.range(0, fractions.size())
                .filter(index -> !fractions.isNull(index) && isValid(fractions.getDouble(index)))
                .mapToLong(index -> (long) place(fractions.getDouble(index), count));
    }

    /**
     * @param valueAt gives, as a column of one, the value at a place among {@code count}
     * @throws FreshetException if a fraction is not valid, and then appends nothing
     */
    void append(Column argument, int row, long count, LongFunction<Column> valueAt, ColumnBuilder out) {
        if (resultForm == null || argument.isNull(row)) {
            appendOne(argument, row, count, valueAt, out);
            return;
        }
        ArrayValue fractions = FRACTIONS.read(argument, row);
        ColumnBuilder elements =
                ColumnBuilder.of(type.layout(), fractions.elements().size());
        for (int index = 0; index < fractions.elements().size(); index++) {
            appendOne(fractions.elements(), index, count, valueAt, elements);
        }
        resultForm.append(new ArrayValue(fractions.dimensions(), elements.build()), (BytesColumn.Builder) out);
    }

    private void appendOne(Column fractions, int index, long count, LongFunction<Column> valueAt, ColumnBuilder out) {
        if (fractions.isNull(index)) {
            out.appendNull();
            return;
        }
        double fraction = ((LongColumn) fractions).getDouble(index);
        if (!isValid(fraction)) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "percentile value " + TextForm.of(Type.DOUBLE).format(fractions, index)
                            + " is not between 0 and 1");
        }
        double place = place(fraction, count);
        long below = (long) place;
        if (interpolation == null || place == Math.floor(place)) {
            out.append(valueAt.apply(below), 0);
        } else {
            LongColumn share = LongColumn.of(Double.doubleToLongBits(place - Math.floor(place)));
            interpolation.append(List.of(valueAt.apply(below), valueAt.apply(below + 1), share), out);
        }
    }

    private double place(double fraction, long count) {
        return interpolation == null ? Math.max(0, Math.ceil(fraction * count) - 1) : fraction * (count - 1);
    }

    private static boolean isValid(double fraction) {
        return fraction >= 0 && fraction <= 1;
    }

    private static Formula interpolation(Type type) {
        Expression low = new ColumnRef(0, type);
        Expression gap = Formula.apply("-", new ColumnRef(1, type), low);
        return new Formula(Formula.apply("+", low, Formula.apply("*", gap, new ColumnRef(2, Type.DOUBLE))));
    }
}
