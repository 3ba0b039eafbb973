package dev.freshet.dataflow.function;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Conversions among integers, floats and numerics. */
final class NumberCasts {
    // PostgreSQL converts a float to numeric through this many significant digits.
    private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    private NumberCasts() {}

    /** For two different number types without modifiers. */
    static Kernel of(Type from, Type to) {
        return switch (from.kind()) {
            case NUMERIC -> fromNumeric(to);
            case REAL -> fromFloat(to, REAL_DIGITS);
            case DOUBLE -> fromFloat(to, DOUBLE_DIGITS);
            default -> fromInteger(to);
        };
    }

    private static Kernel fromInteger(Type to) {
        return switch (to.kind()) {
            case REAL -> Kernels.unary(value -> Double.doubleToLongBits((float) value));
            case DOUBLE -> Kernels.unary(value -> Double.doubleToLongBits((double) value));
            case NUMERIC ->
                (arguments, rowCount, failures) -> {
                    LongColumn values = (LongColumn) arguments[0];
                    return new NumericColumn(
                            values.values(), new byte[values.size()], null, values.nulls(), values.size());
                };
            default -> {
                IntegerWidth width = IntegerWidth.of(to);
                yield Kernels.unary(value -> width.check(value, true));
            }
        };
    }

    private static Kernel fromFloat(Type to, MathContext digits) {
        return switch (to.kind()) {
            case REAL -> FloatFunctions.unary(FloatFunctions::toReal);
            case NUMERIC ->
                Kernels.toNumeric((row, out) -> {
                    double value = row.getDouble(0);
                    if (Double.isFinite(value)) {
                        out.appendDecimal(new BigDecimal(value, digits).stripTrailingZeros());
                    } else {
                        NumericFunctions.appendOutline(value, out);
                    }
                });
            default -> {
                IntegerWidth width = IntegerWidth.of(to);
                yield Kernels.unary(bits -> {
                    double rounded = Math.rint(Double.longBitsToDouble(bits));
                    return width.check((long) rounded, rounded >= -0x1p63 && rounded < 0x1p63);
                });
            }
        };
    }

    private static Kernel fromNumeric(Type to) {
        if (!Casts.isInteger(to.kind())) {
            return numericToFloat(to);
        }
        IntegerWidth width = IntegerWidth.of(to);
        return Kernels.chain(NumericFunctions.toInteger(RoundingMode.HALF_UP), Kernels.toLong(row -> {
            if (!row.isFiniteNumeric(0)) {
                String value = row.scale(0) == NumericColumn.NAN ? "NaN" : "infinity";
                throw Errors.invalid("cannot convert " + value + " to " + to);
            }
            return width.check(row.unscaled(0), row.scale(0) == 0);
        }));
    }

    private static Kernel numericToFloat(Type to) {
        boolean single = to.kind() == Kind.REAL;
        // Where both the digits and the power of ten are exact floats, their quotient is correctly rounded.
        long exactLimit = single ? 1L << 24 : 1L << 53;
        int exactScale = single ? 10 : Numerics.LONG_DIGITS;
        TextForm numeric = TextForm.of(Type.NUMERIC);
        TextForm target = TextForm.of(to);
        return Kernels.strict(Layout.LONG, (row, out) -> {
            long digits = row.unscaled(0);
            int scale = row.scale(0);
            if (scale >= 0 && scale <= exactScale && digits > -exactLimit && digits < exactLimit) {
                double quotient = (double) digits / (double) Numerics.powerOfTen(scale);
                ((LongColumn.Builder) out).appendDouble(single ? (float) quotient : quotient);
            } else {
                target.parse(numeric.format(row.column(0), row.index(0)), out);
            }
        });
    }
}
