package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;

/** The range of an integer type, and arithmetic within it. */
record IntegerWidth(String name, int bytes) {
    static IntegerWidth of(Type type) {
        return new IntegerWidth(
                type.toString(),
                switch (type.kind()) {
                    case SMALLINT -> Short.BYTES;
                    case INTEGER -> Integer.BYTES;
                    case BIGINT -> Long.BYTES;
                    default -> throw new IllegalArgumentException("not an integer type: " + type);
                });
    }

    long add(long left, long right) {
        return check(left + right, Longs.sumFits(left, right));
    }

    long subtract(long left, long right) {
        return check(left - right, Longs.differenceFits(left, right));
    }

    long multiply(long left, long right) {
        return check(left * right, Longs.productFits(left, right));
    }

    long divide(long left, long right) {
        return right == -1 ? negate(left) : left / IntegerFunctions.divisor(right);
    }

    long negate(long value) {
        return subtract(0, value);
    }

    /** Returns a value that is in range. {@code exact} is false if computing it has already overflowed a long. */
    long check(long value, boolean exact) {
        if (!exact || wrap(value) != value) {
            throw Errors.outOfRange(name);
        }
        return value;
    }

    /** The low bytes, read as a signed number. */
    long wrap(long value) {
        int spareBits = Long.SIZE - Byte.SIZE * bytes;
        return (value << spareBits) >> spareBits;
    }
}
