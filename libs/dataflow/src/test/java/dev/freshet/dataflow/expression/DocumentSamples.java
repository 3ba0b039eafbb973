package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Arguments that mean something to the functions of dates, documents and arrays, which arbitrary ones seldom do. */
final class DocumentSamples {
    private static final List<String> ZONES = split(
            "UTC|america/new_york|Europe/Paris|Asia/Kolkata|Australia/Lord_Howe|Japan|PST|cet|+03|UTC-2:30|Mars/Olympus");
    private static final List<String> MOMENTS = split(
            "2025-03-30 00:59:59|2025-03-30 01:00|2025-03-30 02:30|2025-10-26 00:30|2025-10-26 01:30|2025-10-26 02:30|2024-11-03 01:30|2024-03-10 02:30|2090-07-01 12:00:00.25|infinity");
    private static final List<String> DOCUMENTS = split(
            "{\"a\":{\"a\":[1,{\"b\":null}],\"b\":null},\"b\":[\"a\",\"b\",2.0]}|[[1,2],{\"a\":[]},\"a\",null]|{\"a\":{}}|{\"b\":[2]}|[[2]]|[\"a\"]|{\"0\":1}");
    private static final List<String> STEPS = split("a|a|b|0|1|-1|7|-7");
    private static final List<String> SPAN_FORMATS = split(
            "HH24:MI:SS.MS US|HH12 HH am P.M. FMHH24 FMMI SSSS|YYYY YYY YY Y Y,YYY MM DD DDD|FF1 FF3 FF6 W WW Q CC RM FMrm.|DDth FMMMTH \"Day \\\"é\" \\\"|Month|");
    private static final List<String> DATE_FORMATS = split(
            "MONTH Month month FMMonth TMMonth MON Mon mon|DAY Day FMday DY Dy dy D ID|IYYY IYY IY I IW IDDD J|BC b.c. ad TZ tz TZH:TZM OF FMOF|yyyy-mm-dd\"T\"hh24:mi:ss");
    private static final List<String> READINGS = split(
            "2024-02-29~YYYY-MM-DD|2023-02-29~YYYY-MM-DD|20240105~YYYYMMDD|2024015~YYYYMMDD|5 jan 24~DD Mon YY|  March   3rd, 1999~Month DDth, YYYY"
                    + "|2000/JUN~YYYY MON|2000JUN~YYYY///MON|2000  JUN~FXYYYY MON|12:05 am~HH12:MI AM|1:05 P.M.~HH:MI a.m.|13:05~HH:MI|24:00~HH24:MI|12.3~SS.MS|12.0045~SS.US|1.987~SS.FF2"
                    + "|2020-53-7~IYYY-IW-ID|2021 010~IYYY IDDD|2020-10~IYYY-MM|2024 366~YYYY DDD|2023 366~YYYY DDD|60~DDD|2024 10~YYYY WW|2024 3 2~YYYY MM W|2460000~J|44 BC~YYYY BC|21 05~CC YY|20~CC"
                    + "|2024-01-01 10:00 -05:30~YYYY-MM-DD HH24:MI TZH:TZM|2024 +02~YYYY OF|2024 EST~YYYY TZ|2024-01-02T03~YYYY-MM-DD\"T\"HH24|2,024 viii~Y,YYY RM|Tue 2024~Dy YYYY|2024 3700~YYYY SSSS"
                    + "|2024~YYYY-MM-DD|~YYYY|x~YYYY|1 2~MM MM|99999999999~YYYY|2024-13~YYYY-MM|995~YYY|2024-00-00~YYYY-MM-DD");

    private DocumentSamples() {}

    /** How many times the usual number of rows a function needs. */
    static int scale(String name) {
        return name.matches("to_date|to_timestamp") ? 3 : 1;
    }

    /** Replaces some of a row's arbitrary values. */
    static void adjust(String name, List<Type> types, List<String> row, Random random) {
        boolean often = random.nextInt(4) > 0;
        for (int index = 0; often && index < types.size(); index++) {
            Type type = types.get(index);
            if (type.kind() == Kind.JSON || type.kind() == Kind.JSONB) {
                row.set(index, Samples.pick(DOCUMENTS, random));
            } else if (types.get(0).toString().startsWith("json") && type.equals(Type.TEXT)) {
                row.set(index, Samples.pick(STEPS, random));
            } else if (types.get(0).toString().startsWith("json") && type.kind() == Kind.ARRAY) {
                row.set(
                        index,
                        Stream.generate(() -> Samples.pick(STEPS, random))
                                .limit(1 + random.nextInt(3))
                                .collect(Collectors.joining(",", "{", "}")));
            } else if (name.startsWith("make_")) {
                row.set(index, type.equals(Type.DOUBLE) ? "59.25" : Integer.toString(random.nextInt(15) - 1));
            } else if (name.contains("array") && type.equals(Type.INTEGER)) {
                row.set(index, Integer.toString(random.nextInt(3)));
            }
        }
        if (name.equals("timezone") || (name.equals("date_trunc") && types.size() == 3)) {
            row.set(1, Samples.pick(MOMENTS, random));
            if (types.get(0).equals(Type.TEXT)) {
                row.set(types.size() == 3 ? 2 : 0, Samples.pick(ZONES, random));
            }
        } else if (name.equals("make_timestamptz") && types.size() == 7) {
            row.set(0, "2024");
            row.set(6, Samples.pick(ZONES, random));
        } else if (name.equals("to_char") && types.get(0).toString().matches("time.*|interval")) {
            row.set(
                    1,
                    Samples.pick(
                            types.get(0).equals(Type.INTERVAL) || random.nextBoolean() ? SPAN_FORMATS : DATE_FORMATS,
                            random));
            if (String.valueOf(row.get(0)).contains("2147483647")) {
                // PostgreSQL's count of days wraps round.
                row.set(0, "1 day");
            }
        } else if (name.matches("to_date|to_timestamp") && types.size() == 2) {
            String[] reading = Samples.pick(READINGS, random).split("~", -1);
            row.set(0, reading[0]);
            row.set(1, reading[1]);
        } else if (name.equals("array_stack") && often) {
            Collections.fill(row, row.get(0));
        } else if (name.equals("array_fill")) {
            row.set(1, Samples.pick(split("{}|{0}|{3}|{2,2}|{-1}|{1,NULL}|{{1}}|{100000,100000}"), random));
        }
    }

    /** A call of one of the subscripting functions, as SQL spells it. */
    static String subscripted(String name, List<String> arguments) {
        StringBuilder sql = new StringBuilder(arguments.get(0));
        for (int index = 1; index < arguments.size(); index++) {
            sql.append('[')
                    .append(arguments.get(index))
                    .append(name.equals("array_slice") ? ":" + arguments.get(++index) : "")
                    .append(']');
        }
        return sql.toString();
    }

    private static List<String> split(String choices) {
        return List.of(choices.split("\\|", -1));
    }
}
