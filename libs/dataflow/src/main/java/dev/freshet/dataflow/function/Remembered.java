package dev.freshet.dataflow.function;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an argument, such as a pattern, was last turned into, so that a constant one is parsed only once. */
final class Remembered<T> {
    private final int argument;
    private final Function<Row, T> parse;
    private @Nullable T parsed;
    private byte[] bytes = {};
    private int start;
    private int end;

    /** {@code parse} must read no other argument, and this one must be of the BYTES layout. */
    Remembered(int argument, Function<Row, T> parse) {
        this.argument = argument;
        this.parse = parse;
    }

    @SuppressWarnings("ReferenceEquality") // Columns are immutable, so the same place holds the same value.
    T at(Row row) {
        byte[] newBytes = row.bytes(argument);
        int newStart = row.start(argument);
        int newEnd = row.end(argument);
        boolean samePlace = newBytes == bytes && newStart == start && newEnd == end;
        if (parsed == null || !(samePlace || Arrays.equals(bytes, start, end, newBytes, newStart, newEnd))) {
            parsed = parse.apply(row);
            bytes = newBytes;
            start = newStart;
            end = newEnd;
        }
        return parsed;
    }
}
