package dev.freshet.columns.value;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Fits decimals to a numeric type: rounds to its scale, halves away from zero, and fails as {@link
 * ErrorCode#OUT_OF_RANGE}, appending nothing, when its precision or PostgreSQL's own limits are exceeded.
 */
public final class Numerics {
    /** Any number of this many digits fits a long. */
    public static final int LONG_DIGITS = 18;

    public static final int MAX_WHOLE_DIGITS = 131_072;
    public static final int MAX_SCALE = 16_383;

    private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int exponent = 1; exponent <= LONG_DIGITS; exponent++) {
            POWERS_OF_TEN[exponent] = 10 * POWERS_OF_TEN[exponent - 1];
        }
    }

    private final boolean constrained;
    private final int precision;
    private final int scale;

    public Numerics(Type type) {
        constrained = !type.modifiers().isEmpty();
        precision = constrained ? type.modifiers().get(0) : 0;
        scale = declaredScale(type);
    }

    /** The scale in a numeric type's modifiers, or 0. */
    public static int declaredScale(Type type) {
        return type.modifiers().size() > 1 ? type.modifiers().get(1) : 0;
    }

    /** For exponents from 0 to {@link #LONG_DIGITS}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The digits of a number that is not negative. Zero has none. */
    public static int digitCount(long magnitude) {
        // 1233 / 4096 is just under log10(2).
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12;
        return magnitude >= POWERS_OF_TEN[estimate] ? estimate + 1 : estimate;
    }

    /** The value of digits with an optional sign, point and exponent, which the caller has checked to be so. */
    public static BigDecimal parseDecimal(String text) {
        // Reading digits takes quadratic time, so what cannot fit is refused unread.
        if (text.length() > 2 * MAX_WHOLE_DIGITS) {
            throw formatOverflow();
        }
        try {
            return checkLimits(new BigDecimal(text));
        } catch (NumberFormatException exponentTooLarge) {
            throw formatOverflow();
        }
    }

    /** The same value with a scale that is not negative, if an unconstrained numeric can hold it. */
    public static BigDecimal checkLimits(BigDecimal value) {
        if (value.scale() > MAX_SCALE
                || (value.signum() != 0 && (long) value.precision() - value.scale() > MAX_WHOLE_DIGITS)) {
            throw formatOverflow();
        }
        return value.scale() < 0 ? value.setScale(0) : value;
    }

    /** Appends any value of a numeric column, NULL included. */
    public void append(NumericColumn source, int row, NumericColumn.Builder out) {
        if (source.isNull(row)) {
            out.appendNull();
        } else if (source.isNarrow(row)) {
            appendNarrow(source.unscaled()[row], source.scales()[row], out);
        } else if (source.isFinite(row)) {
            appendDecimal(source.copyDecimal(row), out);
        } else {
            appendSpecial(source.scales()[row], out);
        }
    }

    /** Appends {@code digits / 10^digitsScale}, for a scale that a narrow value may have. */
    public void appendNarrow(long digits, int digitsScale, NumericColumn.Builder out) {
        if (!constrained) {
            out.appendNarrow(digits, digitsScale);
            return;
        }
        int shift = scale - digitsScale;
        if (scale < 0
                || scale > LONG_DIGITS
                || shift < -LONG_DIGITS
                || digits == Long.MIN_VALUE
                || digitCount(Math.abs(digits)) + shift > LONG_DIGITS) {
            appendDecimal(BigDecimal.valueOf(digits, digitsScale), out);
            return;
        }
        long magnitude = Math.abs(digits);
        if (shift >= 0) {
            magnitude *= POWERS_OF_TEN[shift];
        } else {
            long unit = POWERS_OF_TEN[-shift];
            magnitude = magnitude / unit + (magnitude % unit >= unit / 2 ? 1 : 0);
        }
        if (digitCount(magnitude) > precision) {
            throw precisionOverflow();
        }
        out.appendNarrow(digits < 0 ? -magnitude : magnitude, scale);
    }

    public void appendDecimal(BigDecimal value, NumericColumn.Builder out) {
        if (!constrained) {
            out.appendDecimal(checkLimits(value));
            return;
        }
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > precision) {
            throw precisionOverflow();
        }
        out.appendDecimal(rounded);
    }

    /** Appends NaN, which fits every type, or an infinity, which fits only the unconstrained one. */
    public void appendSpecial(byte marker, NumericColumn.Builder out) {
        if (constrained && marker != NumericColumn.NAN) {
            throw fieldOverflow("cannot hold an infinite value");
        }
        out.appendSpecial(marker);
    }

    private FreshetException precisionOverflow() {
        String bound = precision == scale ? "1" : "10^" + (precision - scale);
        return fieldOverflow("must round to an absolute value less than " + bound);
    }

    private FreshetException fieldOverflow(String rule) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, "numeric field overflow")
                .withHint("A field with precision " + precision + ", scale " + scale + " " + rule + ".");
    }

    private static FreshetException formatOverflow() {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, "value overflows numeric format");
    }
}
