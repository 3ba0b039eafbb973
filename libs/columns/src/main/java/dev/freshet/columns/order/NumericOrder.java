package dev.freshet.columns.order;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Decimals by value, whatever their scales; then infinity; then NaN, which equals itself. */
final class NumericOrder implements ValueOrder {
    /** Greater than the digits of any value of a type whose prefix decides. */
    private static final long FIXED_LIMIT = Numerics.powerOfTen(Numerics.LONG_DIGITS);

    private static final int LEADING_DIGITS = 16;
    private static final int MAX_EXPONENT = 400;
    private static final MathContext LEADING = new MathContext(LEADING_DIGITS, RoundingMode.DOWN);

    private final boolean scaleIsDeclared;
    private final int declaredScale;
    private final boolean fixedPoint;

    NumericOrder(Type type) {
        scaleIsDeclared = !type.modifiers().isEmpty();
        declaredScale = Numerics.declaredScale(type);
        fixedPoint = scaleIsDeclared && type.modifiers().get(0) <= Numerics.LONG_DIGITS && declaredScale >= 0;
    }

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        NumericColumn first = (NumericColumn) left;
        NumericColumn second = (NumericColumn) right;
        int firstScale = first.scales()[leftRow];
        int secondScale = second.scales()[rightRow];
        if (firstScale >= 0 && secondScale >= 0) {
            long firstDigits = first.unscaled()[leftRow];
            long secondDigits = second.unscaled()[rightRow];
            if (firstScale == secondScale) {
                return Long.compare(firstDigits, secondDigits);
            }
            return firstScale < secondScale
                    ? compareShifted(firstDigits, secondScale - firstScale, secondDigits)
                    : -compareShifted(secondDigits, firstScale - secondScale, firstDigits);
        }
        if (first.isFinite(leftRow) && second.isFinite(rightRow)) {
            return first.copyDecimal(leftRow).compareTo(second.copyDecimal(rightRow));
        }
        return Long.compare(specialPrefix(firstScale), specialPrefix(secondScale));
    }

    @Override
    public long prefix(Column column, int row) {
        NumericColumn values = (NumericColumn) column;
        if (!values.isFinite(row)) {
            return specialPrefix(values.scales()[row]);
        }
        return fixedPoint ? fixedPrefix(values, row) : floatingPrefix(values, row);
    }

    @Override
    public boolean prefixDecides() {
        return fixedPoint;
    }

    @Override
    public boolean equalMeansIdentical() {
        return scaleIsDeclared;
    }

    /** Compares {@code digits * 10^shift} with {@code other}. */
    private static int compareShifted(long digits, int shift, long other) {
        if (digits == 0) {
            return Long.compare(0, other);
        }
        if (shift > Numerics.LONG_DIGITS) {
            return Long.signum(digits);
        }
        long factor = Numerics.powerOfTen(shift);
        long product = digits * factor;
        boolean fits = Math.multiplyHigh(digits, factor) == product >> (Long.SIZE - 1);
        return fits ? Long.compare(product, other) : Long.signum(digits);
    }

    private static long specialPrefix(int marker) {
        return switch (marker) {
            case NumericColumn.NEGATIVE_INFINITY -> Long.MIN_VALUE;
            case NumericColumn.POSITIVE_INFINITY -> Long.MAX_VALUE - 1;
            case NumericColumn.NAN -> Long.MAX_VALUE;
            default -> 0;
        };
    }

    /**
     * Twice the digits at the declared scale. The odd numbers are left for values that the type cannot hold, so that a
     * search for 1.005 among values of scale 2 finds nothing.
     */
    private long fixedPrefix(NumericColumn values, int row) {
        long digits = values.unscaled()[row];
        if (values.scales()[row] == declaredScale && digits > -FIXED_LIMIT && digits < FIXED_LIMIT) {
            return 2 * digits;
        }
        BigDecimal shifted = values.copyDecimal(row).scaleByPowerOfTen(declaredScale);
        if (shifted.abs().compareTo(BigDecimal.valueOf(FIXED_LIMIT)) >= 0) {
            return 2 * FIXED_LIMIT * shifted.signum();
        }
        BigDecimal floor = shifted.setScale(0, RoundingMode.FLOOR);
        return 2 * floor.longValueExact() + (shifted.compareTo(floor) > 0 ? 1 : 0);
    }

    /** The sign, then the decimal exponent, then the leading digits. */
    private static long floatingPrefix(NumericColumn values, int row) {
        long digits = values.unscaled()[row];
        int scale = values.scales()[row];
        if (!values.isNarrow(row) || digits == Long.MIN_VALUE) {
            BigDecimal rounded = values.copyDecimal(row).round(LEADING);
            digits = rounded.unscaledValue().longValueExact();
            scale = rounded.scale();
        }
        long magnitude = Math.abs(digits);
        int count = Numerics.digitCount(magnitude);
        int exponent = count - scale;
        if (digits == 0 || exponent < -MAX_EXPONENT) {
            return 0;
        }
        long leading = count > LEADING_DIGITS
                ? magnitude / Numerics.powerOfTen(count - LEADING_DIGITS)
                : magnitude * Numerics.powerOfTen(LEADING_DIGITS - count);
        long step = Numerics.powerOfTen(LEADING_DIGITS);
        long prefix =
                exponent > MAX_EXPONENT ? (2 * MAX_EXPONENT + 1) * step : (exponent + MAX_EXPONENT) * step + leading;
        return digits < 0 ? -prefix : prefix;
    }
}
