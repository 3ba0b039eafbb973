package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.REAL;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * Floating-point arithmetic, in which finite operands never give an infinity, nor a product or quotient of non-zero
 * ones a zero. A real is computed as a double and rounded, which for these operations is exact.
 */
final class FloatFunctions {
    private FloatFunctions() {}

    static void define(Library library) {
        for (Slot.Exact slot : List.of(REAL, DOUBLE)) {
            boolean single = slot.equals(REAL);
            List<Slot> one = List.of(slot);
            List<Slot> two = List.of(slot, slot);
            List<Library.Forms> operators = List.of(
                    library.define("+", "Adds.").form(two, slot, binary((left, right) -> add(left, right, single))),
                    library.define("-", "Subtracts.")
                            .form(two, slot, binary((left, right) -> add(left, -right, single))),
                    library.define("*", "Multiplies.")
                            .form(two, slot, binary((left, right) -> multiply(left, right, single))),
                    library.define("/", "Divides.")
                            .form(two, slot, binary((left, right) -> divide(left, right, single))));
            if (!single) {
                operators.forEach(FloatFunctions::widenMixedFloats);
            }
            library.define("+", "The value itself.").form(one, slot, Kernels.IDENTITY);
            library.define("-", "Negates.").form(one, slot, unary(value -> -value));
            for (String name : List.of("abs", "@")) {
                library.define(name, "The absolute value.").form(one, slot, unary(Math::abs));
            }
        }
        library.define("round", "The nearest integer; halves go to the even one.")
                .form(List.of(DOUBLE), DOUBLE, unary(Math::rint));
        library.define("floor", "Rounds down to an integer.").form(List.of(DOUBLE), DOUBLE, unary(Math::floor));
        for (String name : List.of("ceil", "ceiling")) {
            library.define(name, "Rounds up to an integer.").form(List.of(DOUBLE), DOUBLE, unary(Math::ceil));
        }
    }

    /** Makes a real meet any other kind of number as a double, where it would otherwise narrow that number. */
    static void widenMixedFloats(Library.Forms forms) {
        List<Slot> doubles = List.of(DOUBLE, DOUBLE);
        forms.widening(List.of(REAL, DOUBLE), doubles).widening(List.of(DOUBLE, REAL), doubles);
    }

    static Kernel unary(DoubleUnaryOperator function) {
        return Kernels.unary(bits -> Double.doubleToLongBits(function.applyAsDouble(Double.longBitsToDouble(bits))));
    }

    static double toReal(double value) {
        return checked(value, true, Double.isInfinite(value), value == 0);
    }

    static Kernel binary(DoubleBinaryOperator function) {
        return Kernels.binary((left, right) -> Double.doubleToLongBits(
                function.applyAsDouble(Double.longBitsToDouble(left), Double.longBitsToDouble(right))));
    }

    private static double add(double left, double right, boolean single) {
        return checked(left + right, single, Double.isInfinite(left) || Double.isInfinite(right), true);
    }

    static double multiply(double left, double right, boolean single) {
        return checked(
                left * right, single, Double.isInfinite(left) || Double.isInfinite(right), left == 0 || right == 0);
    }

    static double divide(double left, double right, boolean single) {
        if (right == 0 && !Double.isNaN(left)) {
            throw Errors.divisionByZero();
        }
        return checked(left / right, single, Double.isInfinite(left), left == 0 || Double.isInfinite(right));
    }

    static double checked(double exact, boolean single, boolean mayBeInfinite, boolean mayBeZero) {
        double result = single ? (float) exact : exact;
        if (Double.isInfinite(result) && !mayBeInfinite) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "value out of range: overflow");
        }
        if (result == 0 && !mayBeZero) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "value out of range: underflow");
        }
        return result;
    }
}
