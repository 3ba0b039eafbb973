package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.Numerics;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Roots, powers and logarithms of decimals inside their domains. As in PostgreSQL, the scale comes from an estimate of
 * the result's size: enough for 16 significant digits, and no less than any argument's.
 */
final class DecimalMaths {
    private static final int SIGNIFICANT_DIGITS = 16;
    private static final int ESTIMATE_DIGITS = 8;
    private static final int MAX_SCALE = 1000;
    private static final int GUARD_DIGITS = 20;
    private static final int MAX_EXPONENT = 6000;
    private static final double LOG10_E = 0.434294481903252;
    private static final double LN_10 = 2.302585092994046;
    private static final BigDecimal TENTH = new BigDecimal("0.1");
    private static final BigDecimal TWO = BigDecimal.valueOf(2);

    private DecimalMaths() {}

    static FreshetException overflow() {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, "value overflows numeric format");
    }

    static BigDecimal sqrt(BigDecimal value) {
        int scale = scale(2 * Decimals.weight(value) + 1, value.scale());
        // A whole root with one digit to spare rounds as the exact one does.
        return new BigDecimal(wholeRoot(value.movePointRight(2 * scale + 2).toBigInteger()), scale + 1)
                .setScale(scale, RoundingMode.HALF_UP);
    }

    /** Newton's step from the root of the upper half, since {@link BigInteger#sqrt} takes seconds on long numbers. */
    private static BigInteger wholeRoot(BigInteger value) {
        if (value.bitLength() < 2 * Long.SIZE) {
            return value.sqrt();
        }
        int shift = value.bitLength() / 4 - 1;
        BigInteger guess = wholeRoot(value.shiftRight(2 * shift)).shiftLeft(shift);
        BigInteger root = guess.add(value.divide(guess)).shiftRight(1);
        while (root.pow(2).compareTo(value) > 0) {
            root = root.subtract(BigInteger.ONE);
        }
        return root;
    }

    static BigDecimal exp(BigDecimal exponent) {
        return expAtScale(exponent, scale(Math.max(-MAX_EXPONENT, exponent.doubleValue() * LOG10_E), exponent.scale()));
    }

    static BigDecimal ln(BigDecimal value) {
        int weight = weightOfLn(value);
        int scale = scale(weight, value.scale());
        return naturalLog(value, digits(weight, scale)).setScale(scale, RoundingMode.HALF_UP);
    }

    static BigDecimal log(BigDecimal base, BigDecimal value) {
        if (base.compareTo(BigDecimal.ONE) == 0) {
            throw Errors.divisionByZero();
        }
        int weight = weightOfLn(value) - weightOfLn(base);
        int scale = scale(weight, Math.max(base.scale(), value.scale()));
        MathContext digits = digits(weight, scale);
        return naturalLog(value, digits).divide(naturalLog(base, digits), scale, RoundingMode.HALF_UP);
    }

    static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        int leastScale = Math.max(base.scale(), exponent.scale());
        BigInteger whole = exponent.toBigInteger();
        if (whole.bitLength() < Integer.SIZE && new BigDecimal(whole).compareTo(exponent) == 0) {
            return wholePower(base, whole.intValue(), leastScale);
        } else if (base.signum() == 0) {
            return BigDecimal.valueOf(0, SIGNIFICANT_DIGITS);
        }
        // The estimate has PostgreSQL's few digits, which decide the scale of a result that is a power of ten.
        int places = Math.max(0, ESTIMATE_DIGITS - weightOfLn(base.abs()));
        double estimate = naturalLog(base.abs(), MathContext.DECIMAL128)
                .setScale(places, RoundingMode.HALF_UP)
                .multiply(exponent)
                .setScale(places, RoundingMode.HALF_UP)
                .doubleValue();
        if (Math.abs(estimate) > MAX_EXPONENT + 20) {
            return vanishing(estimate, MAX_SCALE);
        }
        int scale = scale(estimate * LOG10_E, leastScale);
        BigDecimal size = expAtScale(
                naturalLog(base.abs(), digits(estimate * LOG10_E, scale)).multiply(exponent), scale);
        return base.signum() < 0 && whole.testBit(0) ? size.negate() : size;
    }

    private static BigDecimal wholePower(BigDecimal base, int exponent, int leastScale) {
        double weight = base.signum() == 0 ? 0 : exponent * roughLog10(base.abs());
        if (weight > Numerics.MAX_WHOLE_DIGITS || weight + 1 < -MAX_SCALE) {
            return vanishing(weight, MAX_SCALE);
        }
        int scale = scale(weight, leastScale);
        MathContext digits = digits(weight, scale);
        BigDecimal result = BigDecimal.ONE;
        long times = Math.abs((long) exponent);
        for (long bit = Long.highestOneBit(times); bit > 0; bit >>= 1) {
            result = result.multiply(result, digits);
            result = (times & bit) == 0 ? result : result.multiply(base, digits);
        }
        return exponent < 0
                ? BigDecimal.ONE.divide(result, scale, RoundingMode.HALF_UP)
                : result.setScale(scale, RoundingMode.HALF_UP);
    }

    /** A power beyond the limits: zero if it is that small, and otherwise a failure. */
    private static BigDecimal vanishing(double logarithm, int scale) {
        if (logarithm > 0) {
            throw overflow();
        }
        return BigDecimal.valueOf(0, scale);
    }

    private static BigDecimal expAtScale(BigDecimal exponent, int scale) {
        double rough = exponent.doubleValue();
        if (Math.abs(rough) >= MAX_EXPONENT) {
            return vanishing(rough, scale);
        }
        return exponential(exponent, digits(rough * LOG10_E, scale)).setScale(scale, RoundingMode.HALF_UP);
    }

    /** The series of a halved exponent, squared back. It is summed in binary fixed point, where rounding is a shift. */
    private static BigDecimal exponential(BigDecimal exponent, MathContext digits) {
        if (exponent.signum() < 0) {
            return BigDecimal.ONE.divide(exponential(exponent.negate(), digits), digits);
        }
        int halvings = exponent.toBigInteger().bitLength() + (int) Math.sqrt(digits.getPrecision());
        int point = digits.getPrecision() * 10 / 3 + 2 * halvings;
        BigInteger one = BigInteger.ONE.shiftLeft(point);
        BigInteger small =
                exponent.multiply(new BigDecimal(one.shiftRight(halvings))).toBigInteger();
        BigInteger sum = one;
        BigInteger term = one;
        for (int index = 1; term.signum() > 0; index++) {
            term = term.multiply(small).shiftRight(point).divide(BigInteger.valueOf(index));
            sum = sum.add(term);
        }
        BigDecimal result =
                new BigDecimal(sum).divide(new BigDecimal(one), new MathContext(digits.getPrecision() + halvings));
        for (int count = 0; count < halvings; count++) {
            result = result.multiply(result, new MathContext(digits.getPrecision() + halvings));
        }
        return result;
    }

    /** A double's estimate, corrected by the series of 2 artanh, whose argument is then tiny. */
    private static BigDecimal naturalLog(BigDecimal value, MathContext digits) {
        BigDecimal estimate = isNearOne(value, 5)
                ? BigDecimal.ZERO
                : new BigDecimal(roughLog10(value) * LN_10, MathContext.DECIMAL64);
        BigDecimal reached = estimate.signum() == 0 ? BigDecimal.ONE : exponential(estimate, digits);
        BigDecimal power = value.subtract(reached).divide(value.add(reached), digits);
        BigDecimal square = power.multiply(power, digits);
        BigDecimal sum = estimate;
        for (int odd = 1; ; odd += 2) {
            BigDecimal next = sum.add(power.multiply(TWO).divide(BigDecimal.valueOf(odd), digits), digits);
            if (next.compareTo(sum) == 0) {
                return sum;
            }
            sum = next;
            power = power.multiply(square, digits);
        }
    }

    private static boolean isNearOne(BigDecimal value, int places) {
        return value.subtract(BigDecimal.ONE).abs().compareTo(TENTH.pow(places)) <= 0;
    }

    /** From the first four groups of four digits. */
    private static double roughLog10(BigDecimal positive) {
        int shift = 4 * Decimals.weight(positive);
        return StrictMath.log10(positive.scaleByPowerOfTen(-shift)
                        .setScale(12, RoundingMode.DOWN)
                        .doubleValue())
                + shift;
    }

    /** The power of ten of the logarithm's first digit, as PostgreSQL estimates it. */
    private static int weightOfLn(BigDecimal value) {
        if (isNearOne(value, 1)) {
            BigDecimal distance = value.subtract(BigDecimal.ONE);
            return distance.signum() == 0 ? 0 : distance.precision() - distance.scale() - 1;
        }
        int shift = 4 * Decimals.weight(value) - 4;
        double leading = (double) value.scaleByPowerOfTen(-shift).longValue();
        return (int) StrictMath.log10(Math.abs(StrictMath.log(leading) + shift * LN_10));
    }

    private static int scale(double weight, int least) {
        return Math.min(MAX_SCALE, Math.max(least, SIGNIFICANT_DIGITS - (int) weight));
    }

    private static MathContext digits(double weight, int scale) {
        return new MathContext(Math.max(0, (int) weight + scale) + GUARD_DIGITS);
    }
}
