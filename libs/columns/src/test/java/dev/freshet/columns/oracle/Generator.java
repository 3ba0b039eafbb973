package dev.freshet.columns.oracle;

import dev.freshet.columns.type.Type;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random inputs in supported spellings, spread over each type's magnitudes. Some are out of range. */
final class Generator {
    private final Random random;

    Generator(Random random) {
        this.random = random;
    }

    String next(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> pick("t", "f");
            case SMALLINT, INTEGER, BIGINT -> Long.toString(anyLong());
            case REAL -> random.nextBoolean() ? decimal() : Float.toString(Float.intBitsToFloat(random.nextInt()));
            case DOUBLE -> random.nextBoolean() ? decimal() : Double.toString(Double.longBitsToDouble(anyLong()));
            case NUMERIC -> decimal();
            case TEXT, VARCHAR, CHAR, OTHER ->
                repeat(12, "", () -> pick("a", "b", " ", "é", "🌍", "\1", "\"", "\\", ","));
            case BYTEA -> "\\x" + repeat(12, "", () -> pick("00", "7f", "80", "ff"));
            case UUID -> HexFormat.of().toHexDigits(anyLong()) + HexFormat.of().toHexDigits(random.nextLong());
            case DATE -> date() + era();
            case TIME -> clock();
            case TIMESTAMP, TIMESTAMPTZ -> date() + " " + clock() + pick("", "+00", "-08", "+05:30") + era();
            case INTERVAL -> interval();
            case JSON, JSONB -> json(3);
            case ENUM -> pick(type.labels().toArray(String[]::new));
            case ARRAY -> "{" + repeat(4, ",", () -> element(type.elementType())) + "}";
        };
    }

    private long anyLong() {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    private String decimal() {
        String whole = Long.toString(anyLong() >> random.nextInt(32));
        String fraction = repeat(random.nextBoolean() ? 4 : 24, "", () -> pick("0", "0", "4", "5", "9", "9"));
        return whole + (fraction.isEmpty() ? "" : "." + fraction) + pick("", "", "", "e" + random.nextInt(-25, 25));
    }

    private String date() {
        int year = random.nextInt(1, random.nextInt(4) == 0 ? 300_000 : 3000);
        return String.format(Locale.ROOT, "%04d-%02d-%02d", year, random.nextInt(1, 13), random.nextInt(1, 32));
    }

    private String era() {
        return pick("", "", "", " BC");
    }

    private String clock() {
        return String.format(Locale.ROOT, "%02d:%02d:%02d", random.nextInt(24), random.nextInt(60), random.nextInt(60))
                + fraction();
    }

    private String fraction() {
        return random.nextBoolean() ? "" : "." + repeat(8, "", () -> pick("0", "1", "4", "9")) + pick("0", "5");
    }

    private String interval() {
        StringJoiner parts = new StringJoiner(" ");
        for (String unit : List.of("years", "mons", "weeks", "days", "hours", "minutes", "seconds")) {
            if (random.nextInt(3) == 0) {
                parts.add(random.nextInt(-40, 40) + fraction() + " " + unit);
            }
        }
        return parts.toString();
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 6)) {
            case 0 -> pick("null", "true", "false", "1", "1.0", "-2e1");
            case 1 -> key();
            case 2, 3 -> "[" + repeat(3, ",", () -> json(depth - 1)) + "]";
            default -> "{" + repeat(3, " ,", () -> key() + ":" + json(depth - 1)) + "}";
        };
    }

    private String key() {
        return '"' + repeat(3, "", () -> pick("a", "b", "é")) + '"';
    }

    private String element(Type type) {
        return random.nextInt(6) == 0
                ? "NULL"
                : '"' + next(type).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private String repeat(int bound, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(random.nextInt(bound)).collect(Collectors.joining(separator));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
