package dev.freshet.dataflow.function;

import dev.freshet.columns.value.Numerics;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** PostgreSQL's numeric division, whose scale comes from the operands' leading digits in base 10,000. */
public final class Decimals {
    private static final int GROUP_DIGITS = 4;
    private static final int MIN_SIGNIFICANT_DIGITS = 16;
    private static final int MAX_QUOTIENT_SCALE = 1000;

    private Decimals() {}

    /** Divides values whose scales are not negative. A zero divisor fails as a row does. */
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw Errors.divisionByZero();
        }
        int weight = weight(dividend) - weight(divisor) - (leadingGroup(dividend) <= leadingGroup(divisor) ? 1 : 0);
        int scale = quotientScale(weight, dividend.scale(), divisor.scale());
        return Numerics.checkLimits(dividend.divide(divisor, scale, RoundingMode.HALF_UP));
    }

    /** The scale of a quotient of narrow values, given their magnitudes. */
    static int quotientScale(long dividend, int dividendScale, long divisor, int divisorScale) {
        int weight = weight(dividend, dividendScale) - weight(divisor, divisorScale);
        boolean smaller = leadingGroup(dividend, dividendScale) <= leadingGroup(divisor, divisorScale);
        return quotientScale(smaller ? weight - 1 : weight, dividendScale, divisorScale);
    }

    private static int quotientScale(int weight, int dividendScale, int divisorScale) {
        int scale = Math.max(MIN_SIGNIFICANT_DIGITS - weight * GROUP_DIGITS, Math.max(dividendScale, divisorScale));
        return Math.min(scale, MAX_QUOTIENT_SCALE);
    }

    /** The power of 10,000 of the first group of digits. */
    static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, GROUP_DIGITS);
    }

    private static int weight(long magnitude, int scale) {
        return magnitude == 0 ? 0 : Math.floorDiv(Numerics.digitCount(magnitude) - scale - 1, GROUP_DIGITS);
    }

    private static long leadingGroup(BigDecimal value) {
        return value.abs().scaleByPowerOfTen(-GROUP_DIGITS * weight(value)).longValue();
    }

    private static long leadingGroup(long magnitude, int scale) {
        if (magnitude == 0) {
            return 0;
        }
        int shift = scale + GROUP_DIGITS * weight(magnitude, scale);
        return shift >= 0 ? magnitude / Numerics.powerOfTen(shift) : magnitude * Numerics.powerOfTen(-shift);
    }
}
