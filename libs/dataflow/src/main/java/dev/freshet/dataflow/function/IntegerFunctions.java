package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.SMALLINT;

import java.util.List;

/** Integer arithmetic, which fails where the result does not fit the operands' width. */
final class IntegerFunctions {
    private IntegerFunctions() {}

    static void define(Library library) {
        for (Slot.Exact slot : List.of(SMALLINT, INTEGER, BIGINT)) {
            IntegerWidth width = IntegerWidth.of(slot.type());
            List<Slot> one = List.of(slot);
            List<Slot> two = List.of(slot, slot);
            library.define("+", "Adds.").form(two, slot, Kernels.binary(width::add));
            library.define("-", "Subtracts.").form(two, slot, Kernels.binary(width::subtract));
            library.define("*", "Multiplies.").form(two, slot, Kernels.binary(width::multiply));
            library.define("/", "Divides, rounding towards zero.").form(two, slot, Kernels.binary(width::divide));
            for (String name : List.of("%", "mod")) {
                library.define(name, "The remainder, with the sign of the dividend.")
                        .form(two, slot, Kernels.binary((left, right) -> left % divisor(right)));
            }
            library.define("+", "The value itself.").form(one, slot, Kernels.IDENTITY);
            library.define("-", "Negates.").form(one, slot, Kernels.unary(width::negate));
            for (String name : List.of("abs", "@")) {
                library.define(name, "The absolute value.")
                        .form(one, slot, Kernels.unary(value -> value < 0 ? width.negate(value) : value));
            }
        }
    }

    static long divisor(long value) {
        if (value == 0) {
            throw Errors.divisionByZero();
        }
        return value;
    }
}
