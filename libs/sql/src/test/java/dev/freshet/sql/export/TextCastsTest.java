package dev.freshet.sql.export;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TextCastsTest {
    private static final Type VARCHAR_3 = Type.of(Kind.VARCHAR, 3);
    private static final Map<Type, List<String>> SAMPLES = Map.ofEntries(
            entry(Type.BOOLEAN, List.of("t", "f")),
            entry(Type.SMALLINT, List.of("2", "-32768")),
            entry(Type.INTEGER, List.of("2", "16777217", "-2147483648")),
            entry(Type.BIGINT, List.of("2", "9007199254740993")),
            entry(Type.REAL, List.of("0.1", "1e20", "NaN", "1.2345678")),
            entry(Type.DOUBLE, List.of("1.5", "0.30000000000000004", "1e300", "1.00000005960464477539")),
            entry(Type.NUMERIC, List.of("1.555", "NaN", "1e40", "7")),
            entry(Type.numeric(20, 0), List.of("7", "NaN", "9223372036854775808")),
            entry(Type.numeric(5, 2), List.of("1.50", "999.99")),
            entry(Type.TEXT, List.of("12", " 1.555 ", "abcd", "yes", "2024-02-29 10:00:00.55+02", "{1,abcd}", "[1]")),
            entry(VARCHAR_3, List.of("1", "ab ")),
            entry(Type.of(Kind.VARCHAR, 5), List.of("abcde")),
            entry(Type.of(Kind.CHAR, 4), List.of("1", "abcd")),
            entry(Type.BYTEA, List.of("\\x00ff")),
            entry(Type.UUID, List.of("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")),
            entry(Type.DATE, List.of("2024-02-29", "0044-03-15 BC", "infinity", "5000000-01-01")),
            entry(Type.TIME, List.of("23:59:59.9", "24:00")),
            entry(Type.of(Kind.TIME, 0), List.of("10:00")),
            entry(Type.TIMESTAMP, List.of("2024-02-29 23:59:59.999999", "1969-12-31 23:59:59.5", "-infinity")),
            entry(Type.of(Kind.TIMESTAMP, 0), List.of("2024-02-29 10:00")),
            entry(Type.TIMESTAMPTZ, List.of("2024-02-29 23:30:00.5-02", "0044-03-15 10:00+00 BC")),
            entry(Type.INTERVAL, List.of("1 mon -2 days 00:00:01.5")),
            entry(Type.of(Kind.INTERVAL, 0), List.of("1 day")),
            entry(Type.JSON, List.of("{\"b\":1, \"a\":2}", "1.5")),
            entry(Type.JSONB, List.of("\"x\"", "1.5", "true")),
            entry(Type.arrayOf(Type.BOOLEAN), List.of("{t,NULL}")),
            entry(Type.arrayOf(Type.INTEGER), List.of("[0:1]={1,1000}")),
            entry(Type.arrayOf(Type.TEXT), List.of("{1,\"a b c\"}", "{1}")),
            entry(Type.arrayOf(VARCHAR_3), List.of("{a}")),
            entry(Type.other("inet"), List.of("10.0.0.1")),
            entry(Type.other("point"), List.of("(1,2)")));

    @Test
    void whateverIsAllowedEqualsPostgresOwnCast() {
        try (TestDatabase database = TestPostgres.shared().newDatabase()) {
            // A record's field is read by its type's input function, modifiers and all.
            database.execute("""
                    CREATE FUNCTION outcome(expression text) RETURNS text LANGUAGE plpgsql AS $$
                    DECLARE result text;
                    BEGIN
                        EXECUTE 'SELECT format(''%s'', ' || expression || ')' INTO result;
                        RETURN result;
                    EXCEPTION WHEN data_exception OR feature_not_supported THEN RETURN 'fails';
                    END $$;
                    CREATE FUNCTION differs(sample text, source text, target text, holder text) RETURNS boolean
                    LANGUAGE sql AS $$
                        SELECT outcome(format('%L::%s::%s', sample, source, target)) <> outcome(format(
                            '(%L::%s).v', row(outcome(format('%L::%s', sample, source)))::text, holder))
                    $$""");
            List<String> cases = new ArrayList<>();
            for (Type to : SAMPLES.keySet()) {
                String holder = "holder" + cases.size();
                database.execute("CREATE TYPE " + holder + " AS (v " + to + ")");
                SAMPLES.forEach((from, samples) -> samples.stream()
                        .filter(sample -> TextCasts.agree(from, to))
                        .forEach(sample -> cases.add("('%s', '%s', '%s', '%s')".formatted(sample, from, to, holder))));
            }

            assertThat(cases).hasSizeGreaterThan(400);
            assertThat(database.rows("SELECT * FROM (VALUES " + String.join(", ", cases)
                            + ") c (sample, source, target, holder) WHERE differs(sample, source, target, holder)"))
                    .isEmpty();
        }
    }
}
