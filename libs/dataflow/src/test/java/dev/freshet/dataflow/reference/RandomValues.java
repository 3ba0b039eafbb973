package dev.freshet.dataflow.reference;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Values that often collide, with NULLs, extremes and several spellings of one value among them.
 *
 * @param spread about how many ordinary values a type has
 */
public record RandomValues(Random random, int spread) {
    public static final List<Type> TYPES = List.of(
            Type.INTEGER, Type.BIGINT, Type.NUMERIC, Type.DOUBLE, Type.REAL, Type.TEXT, Type.CHAR, Type.INTERVAL);

    public <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Up to {@code most} different columns, in any order. */
    public List<Integer> columns(int width, int most) {
        List<Integer> columns =
                new ArrayList<>(IntStream.range(0, width).boxed().toList());
        Collections.shuffle(columns, random);
        return List.copyOf(columns.subList(0, random.nextInt(Math.min(width, most) + 1)));
    }

    public String next(Type type) {
        int roll = random.nextInt(16);
        return roll < 2 ? Bag.NULL : Bag.canonical(type, roll == 2 ? any(extremes(type)) : ordinary(type));
    }

    Expression literal(Type type) {
        String text = next(type);
        return new Expression.Literal(type, text.equals(Bag.NULL) ? null : text);
    }

    private String ordinary(Type type) {
        int number = random.nextInt(spread) - 1;
        return switch (type.kind()) {
            case NUMERIC -> number + any(List.of("", ".0", ".00", ".25"));
            case DOUBLE, REAL -> any(List.of("", "-")) + Math.abs(number) + any(List.of("", "", ".1"));
            case TEXT -> any(List.of("", "a prefix longer than a word ")) + number;
            case CHAR -> number + any(List.of("", " "));
            case INTERVAL -> any(List.of(number + " days", 24 * number + " hours"));
            default -> Integer.toString(number);
        };
    }

    private static List<String> extremes(Type type) {
        return switch (type.kind()) {
            case INTEGER -> List.of("2147483647", "-2147483648");
            case BIGINT -> List.of("9223372036854775807", "-9223372036854775808");
            case NUMERIC -> List.of("NaN", "Infinity", "-Infinity", "1e30", "-1e30", "1e-150", "900000000000000000.1");
            case DOUBLE -> List.of("NaN", "Infinity", "-Infinity", "1.7e308", "-1.7e308", "1e100", "1e-300");
            case REAL -> List.of("NaN", "Infinity", "3e38", "-3e38", "1e-30");
            case INTERVAL -> List.of("infinity", "-infinity", "1 month", "30 days", "0.000001 seconds");
            default -> List.of("", "é");
        };
    }
}
