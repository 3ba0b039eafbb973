package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.NUMERIC;

import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Numeric arithmetic with PostgreSQL's result scales: on longs while the digits fit, otherwise on BigDecimals. */
final class NumericFunctions {
    private NumericFunctions() {}

    static void define(Library library) {
        List<Slot> one = List.of(NUMERIC);
        List<Slot> two = List.of(NUMERIC, NUMERIC);
        library.define("+", "Adds.")
                .form(two, NUMERIC, FixedPoint.sum(1, Kernels.toNumeric((row, out) -> add(row, 1, out))));
        library.define("-", "Subtracts.")
                .form(two, NUMERIC, FixedPoint.sum(-1, Kernels.toNumeric((row, out) -> add(row, -1, out))));
        library.define("*", "Multiplies.")
                .form(two, NUMERIC, FixedPoint.product(Kernels.toNumeric(NumericFunctions::multiply)));
        library.define("/", "Divides, keeping at least 16 significant digits.")
                .form(two, NUMERIC, Kernels.toNumeric(NumericFunctions::divide));
        for (String name : List.of("%", "mod")) {
            library.define(name, "The remainder, with the sign of the dividend.")
                    .form(two, NUMERIC, Kernels.toNumeric(NumericFunctions::remainder));
        }
        library.define("+", "The value itself.").form(one, NUMERIC, Kernels.IDENTITY);
        library.define("-", "Negates.").form(one, NUMERIC, Kernels.toNumeric(NumericFunctions::negate));
        for (String name : List.of("abs", "@")) {
            library.define(name, "The absolute value.").form(one, NUMERIC, Kernels.toNumeric(NumericFunctions::abs));
        }
        library.define("round", "Rounds to an integer, or to a number of decimal places; halves go away from zero.")
                .form(one, NUMERIC, toInteger(RoundingMode.HALF_UP))
                .form(
                        List.of(NUMERIC, INTEGER),
                        NUMERIC,
                        Kernels.toNumeric((row, out) -> round(row, row.getLong(1), RoundingMode.HALF_UP, out)));
        library.define("trunc", "Drops the fraction, or all but a number of decimal places.")
                .form(one, NUMERIC, toInteger(RoundingMode.DOWN))
                .form(
                        List.of(NUMERIC, INTEGER),
                        NUMERIC,
                        Kernels.toNumeric((row, out) -> round(row, row.getLong(1), RoundingMode.DOWN, out)));
        library.define("floor", "Rounds down to an integer.").form(one, NUMERIC, toInteger(RoundingMode.FLOOR));
        for (String name : List.of("ceil", "ceiling")) {
            library.define(name, "Rounds up to an integer.").form(one, NUMERIC, toInteger(RoundingMode.CEILING));
        }
    }

    static Kernel toInteger(RoundingMode mode) {
        return Kernels.toNumeric((row, out) -> round(row, 0, mode, out));
    }

    /** NaN or an infinity as the double of that name, and any other value as its sign. */
    static double outline(Row row, int argument) {
        return switch (row.scale(argument)) {
            case NumericColumn.NAN -> Double.NaN;
            case NumericColumn.POSITIVE_INFINITY -> Double.POSITIVE_INFINITY;
            case NumericColumn.NEGATIVE_INFINITY -> Double.NEGATIVE_INFINITY;
            case NumericColumn.WIDE -> row.copyDecimal(argument).signum();
            default -> Long.signum(row.unscaled(argument));
        };
    }

    /** Appends NaN, an infinity, 0, 1 or -1: all that an operation on something not finite can give. */
    static void appendOutline(double value, NumericColumn.Builder out) {
        if (Double.isNaN(value)) {
            out.appendSpecial(NumericColumn.NAN);
        } else if (Double.isFinite(value)) {
            out.appendNarrow((long) value, 0);
        } else {
            out.appendSpecial(value > 0 ? NumericColumn.POSITIVE_INFINITY : NumericColumn.NEGATIVE_INFINITY);
        }
    }

    private static void add(Row row, int rightSign, NumericColumn.Builder out) {
        int scale = Math.max(row.scale(0), row.scale(1));
        if (fitsAt(row, 0, scale) && fitsAt(row, 1, scale)) {
            long left = digitsAt(row, 0, scale);
            long right = digitsAt(row, 1, scale);
            if (rightSign > 0 ? Longs.sumFits(left, right) : Longs.differenceFits(left, right)) {
                out.appendNarrow(left + rightSign * right, scale);
                return;
            }
        }
        if (bothFinite(row)) {
            BigDecimal right =
                    rightSign > 0 ? row.copyDecimal(1) : row.copyDecimal(1).negate();
            out.appendDecimal(Numerics.checkLimits(row.copyDecimal(0).add(right)));
        } else {
            appendOutline(outline(row, 0) + rightSign * outline(row, 1), out);
        }
    }

    private static void multiply(Row row, NumericColumn.Builder out) {
        int scale = row.scale(0) + row.scale(1);
        if (bothNarrow(row)
                && scale <= NumericColumn.MAX_NARROW_SCALE
                && Longs.productFits(row.unscaled(0), row.unscaled(1))) {
            out.appendNarrow(row.unscaled(0) * row.unscaled(1), scale);
        } else if (bothFinite(row)) {
            BigDecimal product = row.copyDecimal(0).multiply(row.copyDecimal(1));
            out.appendDecimal(Numerics.checkLimits(
                    product.setScale(Math.min(product.scale(), Numerics.MAX_SCALE), RoundingMode.HALF_UP)));
        } else {
            appendOutline(outline(row, 0) * outline(row, 1), out);
        }
    }

    private static void divide(Row row, NumericColumn.Builder out) {
        checkDivisor(row);
        if (!bothFinite(row)) {
            appendOutline(outline(row, 0) / outline(row, 1), out);
        } else if (!bothNarrow(row) || !divideNarrow(row, out)) {
            out.appendDecimal(Decimals.divide(row.copyDecimal(0), row.copyDecimal(1)));
        }
    }

    /** Long division, as many digits at a time as fit. False, having appended nothing, if a long is too small. */
    private static boolean divideNarrow(Row row, NumericColumn.Builder out) {
        long dividend = Math.abs(row.unscaled(0));
        long divisor = Math.abs(row.unscaled(1));
        if (dividend < 0 || divisor < 0) {
            return false;
        }
        int scale = Decimals.quotientScale(dividend, row.scale(0), divisor, row.scale(1));
        int stride = Numerics.LONG_DIGITS - Numerics.digitCount(divisor);
        if (scale > NumericColumn.MAX_NARROW_SCALE || stride <= 0) {
            return false;
        }
        long quotient = dividend / divisor;
        long remainder = dividend % divisor;
        for (int missing = scale + row.scale(1) - row.scale(0); missing > 0; missing -= stride) {
            long factor = Numerics.powerOfTen(Math.min(missing, stride));
            if (quotient >= Long.MAX_VALUE / factor - 1) {
                return false;
            }
            quotient = quotient * factor + remainder * factor / divisor;
            remainder = remainder * factor % divisor;
        }
        quotient += 2 * remainder >= divisor ? 1 : 0;
        out.appendNarrow((row.unscaled(0) ^ row.unscaled(1)) < 0 ? -quotient : quotient, scale);
        return true;
    }

    static void wholeQuotient(Row row, NumericColumn.Builder out) {
        checkDivisor(row);
        int scale = Math.max(row.scale(0), row.scale(1));
        if (fitsAt(row, 0, scale) && fitsAt(row, 1, scale) && digitsAt(row, 0, scale) != Long.MIN_VALUE) {
            out.appendNarrow(digitsAt(row, 0, scale) / digitsAt(row, 1, scale), 0);
        } else if (bothFinite(row)) {
            out.appendDecimal(
                    Numerics.checkLimits(row.copyDecimal(0).divide(row.copyDecimal(1), 0, RoundingMode.DOWN)));
        } else {
            appendOutline(outline(row, 0) / outline(row, 1), out);
        }
    }

    private static void remainder(Row row, NumericColumn.Builder out) {
        checkDivisor(row);
        int scale = Math.max(row.scale(0), row.scale(1));
        if (fitsAt(row, 0, scale) && fitsAt(row, 1, scale)) {
            out.appendNarrow(digitsAt(row, 0, scale) % digitsAt(row, 1, scale), scale);
        } else if (bothFinite(row)) {
            BigDecimal dividend = row.copyDecimal(0);
            BigDecimal divisor = row.copyDecimal(1);
            out.appendDecimal(dividend.subtract(divisor.multiply(dividend.divide(divisor, 0, RoundingMode.DOWN))));
        } else if (row.isFiniteNumeric(0) && row.scale(1) != NumericColumn.NAN) {
            row.appendTo(0, out);
        } else {
            out.appendSpecial(NumericColumn.NAN);
        }
    }

    private static void negate(Row row, NumericColumn.Builder out) {
        if (row.scale(0) >= 0 && row.unscaled(0) != Long.MIN_VALUE) {
            out.appendNarrow(-row.unscaled(0), row.scale(0));
        } else if (row.isFiniteNumeric(0)) {
            out.appendDecimal(row.copyDecimal(0).negate());
        } else {
            appendOutline(-outline(row, 0), out);
        }
    }

    private static void abs(Row row, NumericColumn.Builder out) {
        if (outline(row, 0) < 0) {
            negate(row, out);
        } else {
            row.appendTo(0, out);
        }
    }

    private static void round(Row row, long places, RoundingMode mode, NumericColumn.Builder out) {
        int scale = (int) Math.max(-Numerics.MAX_WHOLE_DIGITS - 1, Math.min(places, Numerics.MAX_SCALE));
        int dropped = row.scale(0) - scale;
        if (!row.isFiniteNumeric(0)) {
            row.appendTo(0, out);
        } else if (scale >= 0 && dropped > 0 && dropped <= Numerics.LONG_DIGITS) {
            out.appendNarrow(dropDigits(row.unscaled(0), Numerics.powerOfTen(dropped), mode), scale);
        } else if (dropped <= 0 && scale <= NumericColumn.MAX_NARROW_SCALE && fitsAt(row, 0, scale)) {
            out.appendNarrow(digitsAt(row, 0, scale), scale);
        } else {
            out.appendDecimal(Numerics.checkLimits(row.copyDecimal(0).setScale(scale, mode)));
        }
    }

    private static long dropDigits(long digits, long unit, RoundingMode mode) {
        long rest = digits % unit;
        boolean awayFromZero = switch (mode) {
            case DOWN -> false;
            case FLOOR -> rest < 0;
            case CEILING -> rest > 0;
            case HALF_UP -> 2 * Math.abs(rest) >= unit;
            default -> throw new IllegalArgumentException("no numeric function rounds " + mode);
        };
        return digits / unit + (awayFromZero ? Long.signum(rest) : 0);
    }

    private static void checkDivisor(Row row) {
        if (outline(row, 1) == 0 && row.scale(0) != NumericColumn.NAN) {
            throw Errors.divisionByZero();
        }
    }

    /** Whether the argument is narrow, and its digits still fit a long at a scale no less than its own. */
    private static boolean fitsAt(Row row, int argument, int scale) {
        int own = row.scale(argument);
        return own >= 0
                && scale - own <= Numerics.LONG_DIGITS
                && Longs.productFits(row.unscaled(argument), Numerics.powerOfTen(scale - own));
    }

    private static long digitsAt(Row row, int argument, int scale) {
        return row.unscaled(argument) * Numerics.powerOfTen(scale - row.scale(argument));
    }

    private static boolean bothNarrow(Row row) {
        return row.scale(0) >= 0 && row.scale(1) >= 0;
    }

    static boolean bothFinite(Row row) {
        return row.isFiniteNumeric(0) && row.isFiniteNumeric(1);
    }
}
