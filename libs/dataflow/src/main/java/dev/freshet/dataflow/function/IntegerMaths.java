package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.SMALLINT;
import static dev.freshet.dataflow.function.Slots.TEXT;

import java.util.List;
import java.util.function.LongUnaryOperator;

/** Divisors and bits of integers. */
final class IntegerMaths {
    private IntegerMaths() {}

    static void define(Library library) {
        for (Slot.Exact slot : List.of(SMALLINT, INTEGER, BIGINT)) {
            IntegerWidth width = IntegerWidth.of(slot.type());
            List<Slot> two = List.of(slot, slot);
            List<Slot> shift = List.of(slot, INTEGER);
            // The processor takes a shift's distance modulo the width of its register.
            int distances = slot.equals(BIGINT) ? Long.SIZE - 1 : Integer.SIZE - 1;
            library.define("&", "Bitwise AND.").form(two, slot, Kernels.binary((left, right) -> left & right));
            library.define("|", "Bitwise OR.").form(two, slot, Kernels.binary((left, right) -> left | right));
            library.define("#", "Bitwise exclusive OR.").form(two, slot, Kernels.binary((left, right) -> left ^ right));
            library.define("~", "Bitwise NOT.").form(List.of(slot), slot, Kernels.unary(value -> ~value));
            library.define("<<", "Shifts bits left.")
                    .form(shift, slot, Kernels.binary((value, by) -> width.wrap(value << (by & distances))));
            library.define(">>", "Shifts bits right, keeping the sign.")
                    .form(shift, slot, Kernels.binary((value, by) -> value >> (by & distances)));
            if (!slot.equals(SMALLINT)) {
                divisors(library, slot, width);
                radix(library, "to_bin", "binary", slot, 2);
                radix(library, "to_oct", "octal", slot, 8);
                radix(library, "to_hex", "hexadecimal", slot, 16);
            }
        }
    }

    private static void divisors(Library library, Slot slot, IntegerWidth width) {
        LongUnaryOperator abs = value -> value < 0 ? width.negate(value) : value;
        library.define("gcd", "The greatest common divisor.")
                .form(
                        List.of(slot, slot),
                        slot,
                        Kernels.binary((left, right) -> abs.applyAsLong(signedGcd(left, right))));
        library.define("lcm", "The least common multiple.")
                .form(
                        List.of(slot, slot),
                        slot,
                        Kernels.binary((left, right) -> left == 0 || right == 0
                                ? 0
                                : abs.applyAsLong(width.multiply(width.divide(left, signedGcd(left, right)), right))));
    }

    private static long signedGcd(long left, long right) {
        return right == 0 ? left : signedGcd(right, left % right);
    }

    private static void radix(Library library, String name, String digits, Slot slot, int radix) {
        long mask = slot.equals(BIGINT) ? -1 : 0xFFFFFFFFL;
        library.define(name, "The two's complement, in " + digits + ".")
                .form(List.of(slot), TEXT, Kernels.toText(row -> Long.toUnsignedString(row.getLong(0) & mask, radix)));
    }
}
