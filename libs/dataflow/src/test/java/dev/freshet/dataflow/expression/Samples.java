package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Values of each type, as text: the awkward ones by name, and others from a seeded generator. */
final class Samples {
    static final Type MOOD = Type.enumOf("mood", List.of("sad", "ok", "happy"));
    static final Type INTEGERS = Type.arrayOf(Type.INTEGER);
    static final List<Type> TYPES = List.of(
            Type.BOOLEAN,
            Type.SMALLINT,
            Type.INTEGER,
            Type.BIGINT,
            Type.REAL,
            Type.DOUBLE,
            Type.NUMERIC,
            Type.TEXT,
            Type.VARCHAR,
            Type.CHAR,
            Type.BYTEA,
            Type.UUID,
            Type.DATE,
            Type.TIME,
            Type.TIMESTAMP,
            Type.TIMESTAMPTZ,
            Type.INTERVAL,
            Type.JSON,
            Type.JSONB,
            MOOD,
            INTEGERS,
            Type.arrayOf(Type.NUMERIC),
            Type.arrayOf(Type.TEXT));

    /** Raise it with {@code -Dfreshet.samples=N} for a longer search. */
    static final int EFFORT = Integer.getInteger("freshet.samples", 1);

    private Samples() {}

    static List<String> awkward(Type type) {
        String values = switch (type.kind()) {
            case BOOLEAN -> "t|f";
            case SMALLINT -> "0|1|-1|7|181|32767|-32768";
            case INTEGER -> "0|1|-1|2|-2|3|32768|16777217|2147483647|-2147483648";
            case BIGINT -> "0|1|-1|3037000500|9007199254740993|9223372036854775807|-9223372036854775808";
            case REAL -> "0|-0|0.1|2.5|-3.5|1234567|3.4e38|1e-45|2147483648|NaN|Infinity|-Infinity";
            case DOUBLE -> "0|-0|0.1|2.5|-0.5|1e308|5e-324|32767.5|9223372036854775808|NaN|Infinity|-Infinity";
            case NUMERIC ->
                "0|0.00|1|1.0|-2.5|0.005|9999|10000|99.995|9223372036854775807|-9223372036854775808"
                        + "|-0.9223372036854775808|1e40|1e-130|1e400|NaN|Infinity|-Infinity";
            case TEXT, VARCHAR, CHAR ->
                "|a|a  | a b |A|ÀßİǅΣς|😀é😀|12| -7 |1.55|t|ok|2024-02-29|{1,NULL}|\"x\"|abcdef";
            case BYTEA -> "\\x|\\x00|\\xff|\\x8000|\\x010203|\\xffffffff|\\x8000000000000000|\\x010203040506070809";
            case UUID -> "00000000-0000-0000-0000-000000000001|ffffffff-0000-0000-0000-000000000000";
            case DATE ->
                "2000-01-01|2024-02-29|2021-01-03|2024-12-30|0001-01-01|0001-12-31 BC|0101-03-01 BC|4714-11-24 BC"
                        + "|294276-12-31|5874897-12-31|infinity|-infinity";
            case TIME -> "00:00|24:00|12:34:56.789012|23:59:59.999999|00:00:00.5";
            case TIMESTAMP, TIMESTAMPTZ ->
                "2000-01-01|1999-12-31 23:59:59.5|2024-01-31 12:34:56.789012|2001-01-01|0001-12-31 01:02:03 BC"
                        + "|1001-06-01 BC|4714-11-24 BC|294276-12-31 23:59:59|infinity|-infinity";
            case INTERVAL ->
                "0|1 mon|30 days|24:00|-1 year -5 mons|-1 mon|1 mon -30 days|1234 years 11 mons 20 days 100:59:59.9995"
                        + "|-00:00:01.5|2147483647 days|-2147483647 mons|9223372036854775807 us|infinity|-infinity";
            case JSON, JSONB ->
                "null|true|1|1.0|-2.5|1e30|\"a\"|[]|{}| [ 1 , \"t\\\"]\" , [2, {}] , null ] |{\"a\":1,\"a\":{\"a\" : [\"}\"]}}"
                        + "|{\"\":null,\"A\":\"x\\ny\",\"\\u0061\":\"\\u00e9\"}|{\"ok\":1.50,\"t\":false,\"\\\"x\\\"\":\"😀\"}";
            case ENUM -> "sad|ok|happy";
            case ARRAY -> "{}|{1}|{2,NULL}|{1,2}|{10,100000}|[0:1]={1,2}|{{1,2},{3,4}}|{{5},{6}}";
            case OTHER -> throw new IllegalArgumentException("no samples of " + type);
        };
        List<String> all = new ArrayList<>(List.of(values.split("\\|", -1)));
        all.add(null);
        return all;
    }

    static String random(Type type, Random random) {
        return switch (type.kind()) {
            case SMALLINT -> Long.toString(integer(random, 16));
            case INTEGER -> Long.toString(integer(random, random.nextBoolean() ? 5 : 32));
            case BIGINT -> Long.toString(integer(random, 64));
            case REAL, DOUBLE -> integer(random, 60) + "e" + (random.nextInt(24) - 18);
            case NUMERIC ->
                integer(random, 64) + (random.nextInt(6) == 0 ? "123456789" : "") + "e-"
                        + random.nextInt(random.nextBoolean() ? 5 : 25);
            case TEXT, VARCHAR, CHAR -> string(random, "abAé😀 ");
            case DATE -> date(random);
            case TIME -> time(random);
            case TIMESTAMP, TIMESTAMPTZ -> date(random) + " " + time(random);
            case INTERVAL ->
                integer(random, 12) + " mons " + integer(random, 14) + " days " + integer(random, 44) + " us";
            default -> pick(awkward(type), random);
        };
    }

    static String string(Random random, String alphabet) {
        int[] characters = alphabet.codePoints().toArray();
        int[] chosen = random.ints(random.nextInt(7), 0, characters.length)
                .map(index -> characters[index])
                .toArray();
        return new String(chosen, 0, chosen.length);
    }

    static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Every magnitude up to the width is equally likely. */
    private static long integer(Random random, int bits) {
        return random.nextLong() >> (63 - random.nextInt(bits));
    }

    private static String date(Random random) {
        return LocalDate.ofEpochDay(random.nextInt(80_000) - 30_000).toString();
    }

    private static String time(Random random) {
        return random.nextInt(24) + ":" + random.nextInt(60) + ":" + random.nextInt(60) + "."
                + random.nextInt(1_000_000);
    }
}
