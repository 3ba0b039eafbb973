package dev.freshet.transform.plugin.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.plugin.Transform;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedPluginTest {
    private static final List<Field> ID = List.of(new Field("id", Type.INTEGER));
    private static final Type INTEGERS = Type.arrayOf(Type.INTEGER);
    private static final Type MOOD = Type.enumOf("mood", List.of("sad", "glad"));

    static Stream<Arguments> values() {
        return Stream.of(
                arguments(Type.BOOLEAN, "t", true),
                arguments(Type.SMALLINT, "-32768", Short.MIN_VALUE),
                arguments(Type.INTEGER, "7", 7),
                arguments(Type.INTEGER, null, null),
                arguments(Type.BIGINT, "9223372036854775807", Long.MAX_VALUE),
                arguments(Type.REAL, "0.1", 0.1f),
                arguments(Type.DOUBLE, "1e-300", 1e-300),
                arguments(Type.DOUBLE, "-Infinity", Double.NEGATIVE_INFINITY),
                arguments(Type.NUMERIC, "0.000000010", new BigDecimal("1.0E-8")),
                arguments(Type.TEXT, "né😀", "né😀"),
                arguments(Type.VARCHAR, "", ""),
                arguments(Type.of(Kind.CHAR, 3), "a  ", "a  "),
                arguments(Type.BYTEA, "\\x00ff", new byte[] {0, -1}),
                arguments(Type.UUID, "00000000-0000-0001-0000-000000000002", new UUID(1, 2)),
                arguments(Type.DATE, "0044-03-15 BC", LocalDate.of(-43, 3, 15)),
                arguments(Type.DATE, "infinity", LocalDate.MAX),
                arguments(Type.TIME, "01:02:03.000004", LocalTime.of(1, 2, 3, 4000)),
                arguments(Type.TIME, "24:00:00", LocalTime.MAX),
                arguments(Type.TIMESTAMP, "1969-12-31 23:59:59.5", LocalDateTime.parse("1969-12-31T23:59:59.5")),
                arguments(Type.TIMESTAMP, "-infinity", LocalDateTime.MIN),
                arguments(Type.TIMESTAMPTZ, "2024-02-29 10:00:00+00", Instant.parse("2024-02-29T10:00:00Z")),
                arguments(Type.TIMESTAMPTZ, "infinity", Instant.MAX),
                arguments(Type.INTERVAL, "1 mon -2 days", "1 mon -2 days"),
                arguments(Type.JSON, "{\"a\":1}", "{\"a\":1}"),
                arguments(Type.JSONB, "{\"a\": 1}", "{\"a\": 1}"),
                arguments(MOOD, "glad", "glad"),
                arguments(Type.other("inet"), "::1", "::1"),
                arguments(INTEGERS, "{}", List.of()),
                arguments(INTEGERS, "{{1,2,3},{4,NULL,6}}", List.of(List.of(1, 2, 3), Arrays.asList(4, null, 6))),
                arguments(Type.arrayOf(Type.TEXT), "{\"a,b\",\"NULL\"}", List.of("a,b", "NULL")));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueCrossesInBothDirections(Type type, String text, Object value) {
        List<Field> fields = List.of(new Field("x", type));
        List<Object> seen = new ArrayList<>();
        PreparedPlugin plugin = Trial.prepare(
                (input, output) -> {
                    seen.add(input.get("x", Object.class));
                    output.set("x", value).emit();
                    output.setText("x", input.text("x")).emit();
                    output.emit();
                },
                fields,
                fields);

        assertThat(Trial.of(plugin, Trial.row(fields, text), fields))
                .isEqualTo(new Trial(Collections.nCopies(3, Collections.singletonList(text)), null));
        assertThat(seen.get(0)).isEqualTo(value);
    }

    @Test
    void everyKindIsTried() {
        assertThat(values().map(value -> ((Type) value.get()[0]).kind())).contains(Kind.values());
    }

    static Stream<Arguments> assignments() {
        return Stream.of(
                arguments(Type.SMALLINT, 7L, "7"),
                arguments(Type.numeric(5, 2), 7, "7.00"),
                arguments(Type.numeric(5, 2), new BigDecimal("1.005"), "1.01"),
                arguments(
                        Type.of(Kind.TIMESTAMP, 0),
                        LocalDateTime.parse("2020-12-31T23:59:59.6"),
                        "2021-01-01 00:00:00"),
                arguments(Type.JSONB, "{\"b\":1,\"a\":2}", "{\"a\": 2, \"b\": 1}"));
    }

    @ParameterizedTest
    @MethodSource("assignments")
    void aValueIsFittedToItsColumn(Type type, Object value, String text) {
        assertThat(run(type, (input, output) -> output.set("x", value).emit()).rows())
                .containsExactly(List.of(text));
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments(Type.INTEGER, "7", "expected Integer, not String"),
                arguments(Type.INTEGER, 1.5, "expected Integer, not Double"),
                arguments(Type.TEXT, 7, "expected String, not Integer"),
                arguments(Type.SMALLINT, 70_000, "out of range"),
                arguments(Type.numeric(3, 2), 10, "overflow"),
                arguments(Type.of(Kind.VARCHAR, 2), "abc", "too long"),
                arguments(Type.JSONB, "{", "json"),
                arguments(MOOD, "mad", "enum"),
                arguments(Type.DATE, LocalDate.of(9_000_000, 1, 1), "out of range"),
                arguments(Type.TIMESTAMPTZ, Instant.MAX.minusSeconds(1), "out of range"),
                arguments(INTEGERS, List.of("a"), "expected Integer, not String"),
                arguments(INTEGERS, List.of(List.of(1), List.of()), "differ in length"));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aMisfitIsTheRowsErrorEvenIfThePluginCatchesIt(Type type, Object value, String cause) {
        RowError error = run(type, (input, output) -> assertThatThrownBy(output.set("x", value)::emit))
                .error();

        assertThat(error.code().category()).isEqualTo(ErrorCode.Category.ROW);
        assertThat(error.message())
                .contains("plugin \"tried\"", "column \"x\" of type " + type, value.toString(), cause);
        assertThat(error.value()).isEqualTo(value.toString());
    }

    @Test
    void whateverIsThrownBecomesAnErrorThatCanBeStored() {
        Trial trial = run(Type.TEXT, (input, output) -> {
            output.emit();
            throw new StackOverflowError("a\0\ud800" + "z".repeat(9000));
        });

        assertThat(trial.rows()).isEmpty();
        assertThat(trial.error().message())
                .startsWith("plugin \"tried\" failed: java.lang.StackOverflowError: a\\0?z")
                .hasSizeLessThan(600);
    }

    @Test
    void anUnknownColumnIsNamed() {
        assertThat(run(Type.TEXT, (input, output) -> output.set("y", ""))
                        .error()
                        .message())
                .contains("\"y\", which is not in RETURNS");
        assertThat(run(Type.TEXT, (input, output) -> input.text("y")).error().message())
                .contains("the select list has no column \"y\"");
    }

    @Test
    void outputIsStreamedUntilTheSinkRefusesIt() {
        PreparedPlugin endless = Trial.prepare(
                (input, output) -> assertThatThrownBy(() -> LongStream.iterate(0, id -> id + 1)
                        .forEach(id -> output.keyspaceId(id).emit())),
                ID,
                ID);
        List<Batch> chunks = new ArrayList<>();
        RuntimeException enough = new IllegalStateException();

        assertThatThrownBy(() -> endless.apply(Trial.row(ID, "1"), 0, chunk -> {
                    if (chunks.size() == 2) {
                        throw enough;
                    }
                    chunks.add(chunk);
                }))
                .isSameAs(enough);
        assertThat(((LongColumn) chunks.get(1).column(1)).get(0)).isEqualTo(Batch.TARGET_ROWS);
    }

    private static Trial run(Type type, Transform transform) {
        List<Field> returns = List.of(new Field("x", type));
        return Trial.of(Trial.prepare(transform, ID, returns), Trial.row(ID, "1"), returns);
    }
}
