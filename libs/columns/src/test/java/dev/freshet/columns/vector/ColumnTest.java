package dev.freshet.columns.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ColumnTest {
    private static final Map<Kind, List<String>> VALUES = Map.of(
            Kind.BIGINT, List.of("0", "-1", "1", "9223372036854775807", "-9223372036854775808"),
            Kind.TEXT, List.of("", "a", "ab", "é", "long".repeat(20)),
            Kind.NUMERIC,
                    List.of(
                            "1.0",
                            "1.00",
                            "-3",
                            "NaN",
                            "Infinity",
                            "-Infinity",
                            "9".repeat(30),
                            "9".repeat(30) + ".0",
                            "8".repeat(30)));

    private final Random random = new Random(5);

    @ParameterizedTest
    @EnumSource(names = {"BIGINT", "TEXT", "NUMERIC"})
    void anyMixOfAppendsKeepsEveryValue(Kind kind) {
        for (int round = 0; round < 300; round++) {
            ColumnBuilder builder = ColumnBuilder.of(kind.layout(), random.nextInt(20));
            List<String> expected = new ArrayList<>();
            for (int step = random.nextInt(8); step > 0; step--) {
                appendSome(kind, builder, expected);
            }
            assertThat(texts(kind, builder.build())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BIGINT", "TEXT", "NUMERIC"})
    void compareExactIsATotalOrderThatTiesOnlyIdenticalValues(Kind kind) {
        List<String> texts = new ArrayList<>(VALUES.get(kind));
        texts.add(null);
        Column left = column(kind, texts);
        Column right = column(kind, texts);
        List<Integer> rows = IntStream.range(0, texts.size())
                .boxed()
                .sorted((first, second) -> left.compareExact(first, right, second))
                .toList();
        for (int first = 0; first < rows.size(); first++) {
            for (int second = 0; second < rows.size(); second++) {
                assertThat(Integer.signum(left.compareExact(rows.get(first), right, rows.get(second))))
                        .isEqualTo(Integer.compare(first, second));
            }
        }
        assertThat(left.isNull(rows.get(rows.size() - 1))).isTrue();
    }

    @Test
    void aHalfWrittenValueCanBeDropped() {
        BytesColumn.Builder builder = new BytesColumn.Builder(0);
        builder.writeAscii("dropped");
        builder.appendNull();
        builder.writeAscii("dropped");
        builder.discardValue();
        builder.writeDigits(-1207, 3);
        builder.writeDigits(5, 2);
        builder.endValue();
        assertThat(texts(Kind.TEXT, builder.build())).containsExactly(null, "20705");
    }

    @Test
    void aBatchKeepsEachDiffWithItsRow() {
        Batch source = new Batch(List.of(BytesColumn.of("a", null, "c")), new long[] {1, -2, 3}, 3);
        BatchBuilder builder = new BatchBuilder(List.of(Type.TEXT), 0);
        builder.appendRange(source.gather(new int[] {2, 0, 1}, 2), 0, 2);
        builder.appendRange(source.negate().copyRange(1, 3), 0, 1);
        builder.append(source, 0, 7);
        Batch built = builder.build();
        assertThat(texts(Kind.TEXT, built.column(0))).containsExactly("c", "a", null, "a");
        assertThat(built.diffs()).containsExactly(3, 1, 2, 7);
    }

    @Test
    void aBatchRefusesColumnsOfAnotherSize() {
        assertThatThrownBy(() -> Batch.inserting(List.of(LongColumn.of(1, 2)), 3))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private void appendSome(Kind kind, ColumnBuilder builder, List<String> expected) {
        List<String> texts = new ArrayList<>();
        List<String> choices = VALUES.get(kind);
        for (int count = random.nextInt(1, 12); count > 0; count--) {
            texts.add(random.nextInt(8) == 0 ? null : choices.get(random.nextInt(choices.size())));
        }
        Column source = column(kind, texts);
        int from = random.nextInt(texts.size());
        int to = random.nextInt(from, texts.size() + 1);
        int[] rows = random.ints(texts.size(), -1, texts.size()).toArray();
        switch (random.nextInt(4)) {
            case 0 -> {
                builder.append(source.repeat(from, 3), 2);
                expected.add(texts.get(from));
            }
            case 1 -> {
                builder.appendRange(source, from, to);
                expected.addAll(texts.subList(from, to));
            }
            case 2 -> {
                builder.appendRows(source, rows, from, to);
                Arrays.stream(rows, from, to).forEach(row -> expected.add(row < 0 ? null : texts.get(row)));
            }
            default -> {
                builder.appendRange(source.gather(rows, to).copyRange(from, to), 0, to - from);
                Arrays.stream(rows, from, to).forEach(row -> expected.add(row < 0 ? null : texts.get(row)));
            }
        }
    }

    @Test
    void noRowsAreGatheredFromAnEmptyColumnOfOneScale() {
        assertThat(NumericColumn.ofScale(new long[0], 2).gather(new int[0], 0).size())
                .isZero();
    }

    private static Column column(Kind kind, List<String> texts) {
        ColumnBuilder builder = ColumnBuilder.of(kind.layout(), 0);
        texts.forEach(text -> TextForm.of(Type.of(kind)).parse(text, builder));
        return builder.build();
    }

    private static List<String> texts(Kind kind, Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row ->
                        column.isNull(row) ? null : TextForm.of(Type.of(kind)).format(column, row))
                .toList();
    }
}
