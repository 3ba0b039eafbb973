package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTEGER;

import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Roots, powers and logarithms of doubles. */
final class FloatMaths {
    private static final DoubleDouble LN_10 = DoubleDouble.ln(10);

    private FloatMaths() {}

    static void define(Library library) {
        define(library, "sign", "-1, 0 or 1.", value -> value > 0 ? 1 : value < 0 ? -1 : 0);
        define(library, "trunc", "Drops the fraction.", value -> value < 0 ? Math.ceil(value) : Math.floor(value));
        List.of("sqrt", "|/").forEach(name -> define(library, name, "The square root.", FloatMaths::sqrt));
        List.of("cbrt", "||/").forEach(name -> define(library, name, "The cube root.", StrictMath::cbrt));
        define(library, "exp", "The exponential.", FloatMaths::exp);
        define(library, "ln", "The natural logarithm.", value -> logarithm(value, DoubleDouble.ONE));
        List.of("log", "log10")
                .forEach(name -> define(library, name, "The logarithm to base 10.", value -> logarithm(value, LN_10)));
        for (String name : List.of("power", "pow", "^")) {
            library.define(name, "Raises to a power.")
                    .form(List.of(DOUBLE, DOUBLE), DOUBLE, FloatFunctions.binary(FloatMaths::power));
        }
        library.define("width_bucket", Buckets.DESCRIPTION)
                .form(List.of(DOUBLE, DOUBLE, DOUBLE, INTEGER), INTEGER, Kernels.toLong(Buckets::ofDouble));
    }

    static void define(Library library, String name, String description, DoubleUnaryOperator function) {
        library.define(name, description).form(List.of(DOUBLE), DOUBLE, FloatFunctions.unary(function));
    }

    static double sqrt(double value) {
        if (value < 0) {
            throw Errors.invalid("cannot take square root of a negative number");
        }
        return Math.sqrt(value);
    }

    /** The value, if it has a logarithm. */
    static double positive(double value) {
        if (value <= 0) {
            throw Errors.invalid("cannot take logarithm of " + (value == 0 ? "zero" : "a negative number"));
        }
        return value;
    }

    static double power(double base, double exponent) {
        if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
            return 1;
        } else if (base == 0 && exponent < 0) {
            throw Errors.invalid("zero raised to a negative power is undefined");
        } else if (base < 0 && Math.floor(exponent) < exponent) {
            throw Errors.invalid("a negative number raised to a non-integer power yields a complex result");
        }
        double rough = exponent == 2 ? base * base : StrictMath.pow(base, exponent);
        boolean unbounded = Double.isInfinite(base) || Double.isInfinite(exponent);
        FloatFunctions.checked(rough, false, unbounded, unbounded || base == 0);
        return exponent == 2 || !isRefinable(rough)
                ? rough
                : Math.copySign(
                        DoubleDouble.ln(Math.abs(base))
                                .times(DoubleDouble.of(exponent))
                                .exp()
                                .high(),
                        rough);
    }

    private static double exp(double value) {
        double rough = FloatFunctions.checked(
                StrictMath.exp(value), false, Double.isInfinite(value), Double.isInfinite(value));
        return isRefinable(rough) ? DoubleDouble.of(value).exp().high() : rough;
    }

    private static double logarithm(double value, DoubleDouble lnOfBase) {
        return Double.isFinite(positive(value))
                ? DoubleDouble.ln(value).over(lnOfBase).high()
                : value;
    }

    private static boolean isRefinable(double power) {
        return Double.isFinite(power) && Math.abs(power) >= Double.MIN_NORMAL && Math.abs(power) != 1;
    }
}
