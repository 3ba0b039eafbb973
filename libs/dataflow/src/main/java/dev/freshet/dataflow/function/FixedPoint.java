package dev.freshet.dataflow.function;

import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import org.jspecify.annotations.Nullable;

/**
 * Numeric kernels for the usual case, in which each column has {@linkplain NumericColumn#sharedScale() one scale}: a plain
 * loop over longs. Any other batch, or one that overflows, goes to the general kernel.
 */
final class FixedPoint {
    private FixedPoint() {}

    static Kernel sum(int rightSign, Kernel general) {
        return (arguments, rowCount, failures) -> {
            int scale = Math.max(scale(arguments[0]), scale(arguments[1]));
            long[] left = digitsAt(arguments[0], scale);
            long[] right = digitsAt(arguments[1], scale);
            if (left == null || right == null) {
                return general.apply(arguments, rowCount, failures);
            }
            int leftMask = Kernel.rowMask(arguments[0]);
            int rightMask = Kernel.rowMask(arguments[1]);
            long[] sums = new long[rowCount];
            long magnitudes = 0;
            for (int row = 0; row < rowCount; row++) {
                long first = left[row & leftMask];
                long second = right[row & rightMask];
                sums[row] = first + rightSign * second;
                magnitudes |= magnitude(first) | magnitude(second);
            }
            return bits(magnitudes) < Long.SIZE - 2
                    ? NumericColumn.ofScale(sums, scale)
                    : general.apply(arguments, rowCount, failures);
        };
    }

    static Kernel product(Kernel general) {
        return (arguments, rowCount, failures) -> {
            int leftScale = scale(arguments[0]);
            int rightScale = scale(arguments[1]);
            if (leftScale < 0 || rightScale < 0 || leftScale + rightScale > NumericColumn.MAX_NARROW_SCALE) {
                return general.apply(arguments, rowCount, failures);
            }
            long[] left = ((NumericColumn) arguments[0]).unscaled();
            long[] right = ((NumericColumn) arguments[1]).unscaled();
            int leftMask = Kernel.rowMask(arguments[0]);
            int rightMask = Kernel.rowMask(arguments[1]);
            long[] products = new long[rowCount];
            long leftMagnitudes = 0;
            long rightMagnitudes = 0;
            for (int row = 0; row < rowCount; row++) {
                long first = left[row & leftMask];
                long second = right[row & rightMask];
                products[row] = first * second;
                leftMagnitudes |= magnitude(first);
                rightMagnitudes |= magnitude(second);
            }
            return bits(leftMagnitudes) + bits(rightMagnitudes) < Long.SIZE - 1
                    ? NumericColumn.ofScale(products, leftScale + rightScale)
                    : general.apply(arguments, rowCount, failures);
        };
    }

    /** Gives a kernel of integers the digits of two numerics at one scale. */
    static Kernel comparison(Kernel ofIntegers, Kernel general) {
        return (arguments, rowCount, failures) -> {
            int scale = Math.max(scale(arguments[0]), scale(arguments[1]));
            Column[] integers = new Column[2];
            for (int index = 0; index < integers.length; index++) {
                long[] digits = digitsAt(arguments[index], scale);
                if (digits == null) {
                    return general.apply(arguments, rowCount, failures);
                }
                integers[index] = new LongColumn(digits, null, arguments[index].size());
            }
            return ofIntegers.apply(integers, rowCount, failures);
        };
    }

    private static int scale(Column column) {
        return ((NumericColumn) column).sharedScale();
    }

    /** A column's digits at a scale no less than its own. Null if it has no one scale, or they may not fit. */
    private static long @Nullable [] digitsAt(Column column, int scale) {
        int own = scale(column);
        long[] digits = ((NumericColumn) column).unscaled();
        if (own < 0 || scale - own > Numerics.LONG_DIGITS) {
            return null;
        }
        if (own == scale) {
            return digits;
        }
        long factor = Numerics.powerOfTen(scale - own);
        long[] shifted = new long[column.size()];
        long magnitudes = 0;
        for (int row = 0; row < shifted.length; row++) {
            shifted[row] = digits[row] * factor;
            magnitudes |= magnitude(digits[row]);
        }
        return bits(magnitudes) + bits(factor) < Long.SIZE - 1 ? shifted : null;
    }

    /** The absolute value, less one for a negative number. */
    private static long magnitude(long value) {
        return value ^ (value >> (Long.SIZE - 1));
    }

    private static int bits(long magnitude) {
        return Long.SIZE - Long.numberOfLeadingZeros(magnitude);
    }
}
