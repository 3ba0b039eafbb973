package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.NumericFunctions.appendOutline;
import static dev.freshet.dataflow.function.NumericFunctions.outline;
import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.NUMERIC;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Roots, powers, logarithms and divisors of numerics: their special values here, and their digits in {@link DecimalMaths}. */
final class NumericMaths {
    private static final int MAX_FACTORIAL = 32_177;

    private NumericMaths() {}

    static void define(Library library) {
        List<Slot> one = List.of(NUMERIC);
        List<Slot> two = List.of(NUMERIC, NUMERIC);
        library.define("sign", "-1, 0 or 1.")
                .form(one, NUMERIC, Kernels.toNumeric((row, out) -> appendOutline(Math.signum(outline(row, 0)), out)));
        library.define("sqrt", "The square root.").form(one, NUMERIC, unary(FloatMaths::sqrt, DecimalMaths::sqrt));
        library.define("exp", "The exponential.").form(one, NUMERIC, unary(Math::exp, DecimalMaths::exp));
        library.define("ln", "The natural logarithm.")
                .form(one, NUMERIC, unary(FloatMaths::positive, DecimalMaths::ln));
        for (String name : List.of("log", "log10")) {
            library.define(name, "The logarithm to base 10.")
                    .form(one, NUMERIC, unary(FloatMaths::positive, value -> DecimalMaths.log(BigDecimal.TEN, value)));
        }
        library.define("log", "The logarithm of the second argument, with the first as its base.")
                .form(
                        two,
                        NUMERIC,
                        binary(
                                (base, value) -> Double.isNaN(base) || Double.isNaN(value)
                                        ? Double.NaN
                                        : FloatMaths.positive(value) / FloatMaths.positive(base),
                                DecimalMaths::log));
        for (String name : List.of("power", "pow", "^")) {
            library.define(name, "Raises to a power.").form(two, NUMERIC, Kernels.toNumeric(NumericMaths::power));
        }
        library.define("div", "The quotient, without its fraction.")
                .form(two, NUMERIC, Kernels.toNumeric(NumericFunctions::wholeQuotient));
        library.define("gcd", "The greatest common divisor.")
                .form(two, NUMERIC, binary((left, right) -> Double.NaN, NumericMaths::gcd));
        library.define("lcm", "The least common multiple.")
                .form(two, NUMERIC, binary((left, right) -> Double.NaN, NumericMaths::lcm));
        library.define("factorial", "The product of the integers from 1 to this one.")
                .form(
                        List.of(BIGINT),
                        NUMERIC,
                        Kernels.toNumeric((row, out) -> out.appendDecimal(factorial(row.getLong(0)))));
        library.define("scale", "The number of decimal places.").form(one, INTEGER, places(BigDecimal::scale));
        library.define("min_scale", "The number of decimal places, without trailing zeros.")
                .form(one, INTEGER, places(NumericMaths::leastScale));
        library.define("trim_scale", "Removes trailing zeros from the fraction.")
                .form(
                        one,
                        NUMERIC,
                        unary(value -> value, value -> value.setScale(leastScale(value), RoundingMode.UNNECESSARY)));
        library.define("width_bucket", Buckets.DESCRIPTION)
                .form(List.of(NUMERIC, NUMERIC, NUMERIC, INTEGER), INTEGER, Kernels.toLong(Buckets::ofNumeric));
    }

    /** {@code special} sees every value's outline: it refuses those outside the domain, and answers for those not finite. */
    private static Kernel unary(DoubleUnaryOperator special, UnaryOperator<BigDecimal> finite) {
        return Kernels.toNumeric((row, out) -> {
            double outline = special.applyAsDouble(outline(row, 0));
            if (row.isFiniteNumeric(0)) {
                out.appendDecimal(finite.apply(row.copyDecimal(0)));
            } else {
                appendOutline(outline, out);
            }
        });
    }

    private static Kernel binary(DoubleBinaryOperator special, BinaryOperator<BigDecimal> finite) {
        return Kernels.toNumeric((row, out) -> {
            double outline = special.applyAsDouble(outline(row, 0), outline(row, 1));
            if (NumericFunctions.bothFinite(row)) {
                out.appendDecimal(Numerics.checkLimits(finite.apply(row.copyDecimal(0), row.copyDecimal(1))));
            } else {
                appendOutline(outline, out);
            }
        });
    }

    private static Kernel places(ToIntFunction<BigDecimal> count) {
        return Kernels.strict(Layout.LONG, (row, out) -> {
            if (row.isFiniteNumeric(0)) {
                ((LongColumn.Builder) out).appendLong(count.applyAsInt(row.copyDecimal(0)));
            } else {
                out.appendNull();
            }
        });
    }

    private static int leastScale(BigDecimal value) {
        return Math.max(0, value.remainder(BigDecimal.ONE).stripTrailingZeros().scale());
    }

    private static void power(Row row, NumericColumn.Builder out) {
        double outline = FloatMaths.power(standIn(row, 0), standIn(row, 1));
        if (NumericFunctions.bothFinite(row)) {
            out.appendDecimal(Numerics.checkLimits(DecimalMaths.power(row.copyDecimal(0), row.copyDecimal(1))));
        } else {
            appendOutline(outline, out);
        }
    }

    /** A small double that a power treats alike: of the same sign, side of 1, wholeness and parity. */
    private static double standIn(Row row, int argument) {
        if (!row.isFiniteNumeric(argument)) {
            return outline(row, argument);
        }
        BigDecimal size = row.copyDecimal(argument).abs();
        BigDecimal whole = size.setScale(0, RoundingMode.DOWN);
        double small = whole.compareTo(BigDecimal.ONE) <= 0
                ? whole.intValue()
                : whole.toBigInteger().testBit(0) ? 3 : 2;
        return outline(row, argument) * (small + (whole.compareTo(size) == 0 ? 0 : 0.5));
    }

    private static BigDecimal gcd(BigDecimal left, BigDecimal right) {
        int scale = Math.max(left.scale(), right.scale());
        return new BigDecimal(
                left.movePointRight(scale)
                        .toBigInteger()
                        .gcd(right.movePointRight(scale).toBigInteger()),
                scale);
    }

    private static BigDecimal lcm(BigDecimal left, BigDecimal right) {
        BigDecimal divisor = gcd(left, right);
        return divisor.signum() == 0
                ? divisor
                : left.multiply(right).abs().divide(divisor, divisor.scale(), RoundingMode.UNNECESSARY);
    }

    private static BigDecimal factorial(long last) {
        if (last < 0) {
            throw Errors.invalid("factorial of a negative number is undefined");
        } else if (last > MAX_FACTORIAL) {
            throw DecimalMaths.overflow();
        }
        return new BigDecimal(product(1, Math.max(1, last)));
    }

    /** Halves are multiplied first, which keeps the factors of a size. */
    private static BigInteger product(long first, long last) {
        long middle = (first + last) / 2;
        return first == last
                ? BigInteger.valueOf(first)
                : product(first, middle).multiply(product(middle + 1, last));
    }
}
