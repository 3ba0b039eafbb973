package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.DOUBLE;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;

/** Circular functions, in radians and in degrees, and hyperbolic ones. */
final class Trigonometry {
    private static final DoubleDouble DEGREE = DoubleDouble.HALF_PI.over(DoubleDouble.of(90));
    private static final double MAX_REFINED_ANGLE = 1e6;

    /** Beyond this, adding one to a square changes nothing. */
    private static final double HUGE = 0x1p28;

    private Trigonometry() {}

    static void define(Library library) {
        library.define("pi", "The ratio of a circle's circumference to its diameter.")
                .form(List.of(), DOUBLE, Kernels.toLong(row -> Double.doubleToLongBits(Math.PI)));
        FloatMaths.define(
                library,
                "degrees",
                "Converts radians to degrees.",
                value -> FloatFunctions.divide(value, DEGREE.high(), false));
        FloatMaths.define(
                library,
                "radians",
                "Converts degrees to radians.",
                value -> FloatFunctions.multiply(value, DEGREE.high(), false));
        circular(library, "", "radians", Trigonometry::sineOfRadians, DoubleDouble.ONE);
        circular(library, "d", "degrees", Trigonometry::sineOfDegrees, DEGREE);
        FloatMaths.define(library, "sinh", "The hyperbolic sine.", StrictMath::sinh);
        FloatMaths.define(library, "cosh", "The hyperbolic cosine.", StrictMath::cosh);
        FloatMaths.define(library, "tanh", "The hyperbolic tangent.", StrictMath::tanh);
        FloatMaths.define(
                library,
                "asinh",
                "The inverse hyperbolic sine.",
                value -> Math.copySign(asinh(Math.abs(value)), value));
        FloatMaths.define(
                library,
                "acosh",
                "The inverse hyperbolic cosine.",
                value -> acosh(within(value, 1, Double.POSITIVE_INFINITY)));
        FloatMaths.define(
                library,
                "atanh",
                "The inverse hyperbolic tangent.",
                value -> Math.copySign(atanh(Math.abs(within(value, -1, 1))), value));
    }

    /** The sine of an angle and so many right angles. */
    private interface Sine {
        DoubleDouble of(double angle, int rightAngles);
    }

    private static void circular(Library library, String suffix, String unitName, Sine unchecked, DoubleDouble unit) {
        Sine sine =
                (angle, rightAngles) -> unchecked.of(within(angle, -Double.MAX_VALUE, Double.MAX_VALUE), rightAngles);
        String of = " of an angle in " + unitName + ".";
        String in = ", in " + unitName + ".";
        FloatMaths.define(
                library,
                "sin" + suffix,
                "The sine" + of,
                angle -> sine.of(angle, 0).high());
        FloatMaths.define(
                library,
                "cos" + suffix,
                "The cosine" + of,
                angle -> sine.of(angle, 1).high());
        // In degrees, a tangent of zero has no sign.
        double zero = suffix.isEmpty() ? -0.0 : 0.0;
        FloatMaths.define(
                library,
                "tan" + suffix,
                "The tangent" + of,
                angle -> ratio(sine.of(angle, 0), sine.of(angle, 1)) + zero);
        FloatMaths.define(
                library,
                "cot" + suffix,
                "The cotangent" + of,
                angle -> suffix.isEmpty()
                        ? 1 / ratio(sine.of(angle, 0), sine.of(angle, 1))
                        : ratio(sine.of(angle, 1), sine.of(angle, 0)) + zero);
        FloatMaths.define(
                library,
                "asin" + suffix,
                "The inverse sine" + in,
                value -> angle(DoubleDouble.of(value), otherSide(value), unit));
        FloatMaths.define(
                library,
                "acos" + suffix,
                "The inverse cosine" + in,
                value -> angle(otherSide(value), DoubleDouble.of(value), unit));
        FloatMaths.define(
                library,
                "atan" + suffix,
                "The inverse tangent" + in,
                value -> angle(DoubleDouble.of(value), DoubleDouble.ONE, unit));
        library.define("atan2" + suffix, "The angle of the point with this y and x" + in)
                .form(
                        List.of(DOUBLE, DOUBLE),
                        DOUBLE,
                        FloatFunctions.binary((y, x) -> angle(DoubleDouble.of(y), DoubleDouble.of(x), unit)));
    }

    private static DoubleDouble sineOfRadians(double angle, int rightAngles) {
        return Math.abs(angle) < MAX_REFINED_ANGLE && angle != 0
                ? DoubleDouble.of(angle).sin(rightAngles)
                : DoubleDouble.of(rightAngles == 0 ? StrictMath.sin(angle) : StrictMath.cos(angle));
    }

    /** Whole right angles are taken out first, which in degrees is exact. */
    private static DoubleDouble sineOfDegrees(double angle, int rightAngles) {
        double turn = angle % 360;
        int turns = (int) Math.rint(turn / 90);
        DoubleDouble sine = DEGREE.times(DoubleDouble.of(turn - 90.0 * turns)).sin(turns + rightAngles);
        // An exact zero has the sign that PostgreSQL's reflections leave it.
        return sine.high() == 0 ? DoubleDouble.of(rightAngles == 0 ? Math.copySign(0, turn) : 0) : sine;
    }

    private static double ratio(DoubleDouble above, DoubleDouble below) {
        double rough = above.high() / below.high();
        return rough == 0 || !Double.isFinite(rough) ? rough : above.over(below).high();
    }

    private static double angle(DoubleDouble y, DoubleDouble x, DoubleDouble unit) {
        return ratio(DoubleDouble.angle(y, x), unit);
    }

    /** Of a right triangle whose longest side is 1. */
    private static DoubleDouble otherSide(double side) {
        DoubleDouble given = DoubleDouble.of(within(side, -1, 1));
        return DoubleDouble.ONE.minus(given.times(given)).sqrt();
    }

    private static double asinh(double size) {
        return size > HUGE ? lnOfTwice(size) : StrictMath.log1p(size + size * size / (1 + Math.sqrt(1 + size * size)));
    }

    private static double acosh(double value) {
        double excess = value - 1;
        return value > HUGE ? lnOfTwice(value) : StrictMath.log1p(excess + Math.sqrt(2 * excess + excess * excess));
    }

    private static double atanh(double size) {
        return size < 1 / HUGE ? size : StrictMath.log1p(2 * size / (1 - size)) / 2;
    }

    private static double lnOfTwice(double value) {
        return StrictMath.log(value) + StrictMath.log(2);
    }

    private static double within(double value, double least, double greatest) {
        if (value < least || value > greatest) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "input is out of range");
        }
        return value;
    }
}
