package dev.freshet.columns.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A random order with random rows for it, and the naive meaning of both. */
final class RandomRows {
    private static final List<Type> TYPES =
            List.of(Type.BIGINT, Type.TEXT, Type.NUMERIC, Type.numeric(12, 2), Type.DOUBLE, Type.of(Kind.CHAR));

    final RowOrder order;
    private final Random random;
    private final List<Type> types = new ArrayList<>();
    private final List<TextForm> forms = new ArrayList<>();
    private final List<ValueOrder> valueOrders = new ArrayList<>();
    private final List<Integer> spreads = new ArrayList<>();

    RandomRows(Random random) {
        this.random = random;
        List<SortKey> keys = new ArrayList<>();
        // Leading integers are compared in a way of their own.
        int integers = random.nextInt(3) == 0 ? random.nextInt(7) : 0;
        int width = integers + random.nextInt(5);
        for (int column = 0; column < width; column++) {
            Type type = column < integers ? Type.BIGINT : TYPES.get(random.nextInt(TYPES.size()));
            types.add(type);
            forms.add(TextForm.of(type));
            valueOrders.add(ValueOrder.of(type));
            spreads.add(column < integers ? 3 : List.of(3, 40, 20_000).get(random.nextInt(3)));
            if (column >= integers && random.nextBoolean()) {
                keys.add(new SortKey(column, random.nextBoolean(), random.nextBoolean()));
            }
        }
        Collections.shuffle(keys, random);
        keys.addAll(0, IntStream.range(0, integers).mapToObj(SortKey::ascending).toList());
        order = RowOrder.ofSortKeys(types, keys);
    }

    /** Of any size from nothing to a few chunks. */
    Batch batch() {
        int size = random.nextInt(List.of(3, 60, 600, 7000).get(random.nextInt(4)));
        boolean hasNulls = random.nextBoolean();
        BatchBuilder builder = new BatchBuilder(types, size);
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < types.size(); column++) {
                if (hasNulls && random.nextInt(10) == 0) {
                    builder.column(column).appendNull();
                } else {
                    forms.get(column).parse(value(column), builder.column(column));
                }
            }
            builder.endRow(random.nextInt(5) - 2);
        }
        return builder.build();
    }

    List<Batch> batches() {
        List<Batch> batches = new ArrayList<>();
        for (int left = random.nextInt(6); left > 0; left--) {
            batches.add(batch());
        }
        return batches;
    }

    Map<List<String>, Long> sum(List<Batch> batches) {
        Map<List<String>, Long> sum = new HashMap<>();
        for (Batch batch : batches) {
            for (int row = 0; row < batch.size(); row++) {
                List<String> values = new ArrayList<>();
                for (int column = 0; column < types.size(); column++) {
                    Column held = batch.column(column);
                    values.add(held.isNull(row) ? null : forms.get(column).format(held, row));
                }
                sum.merge(values, batch.diff(row), Long::sum);
            }
        }
        sum.values().removeIf(diff -> diff == 0);
        return sum;
    }

    /** Checks that a run is the sum of some batches, sorted and consolidated. */
    void assertHolds(Run run, List<Batch> input) {
        Map<List<String>, Long> expected = sum(input);
        assertThat(sum(run.batches())).isEqualTo(expected);
        assertThat(run.size()).isEqualTo(expected.size());
        Batch previous = null;
        for (Batch batch : run.batches()) {
            assertThat(batch.size()).isBetween(1, Batch.TARGET_ROWS);
            boolean ascends = previous == null || compare(previous, previous.size() - 1, batch, 0) < 0;
            for (int row = 1; row < batch.size(); row++) {
                ascends &= compare(batch, row - 1, batch, row) < 0;
            }
            assertThat(ascends).as("rows ascend by %s", order.sortKeys()).isTrue();
            previous = batch;
        }
    }

    int compareKeys(int keyLength, Batch left, int leftRow, Batch right, int rightRow) {
        for (SortKey key : order.sortKeys().subList(0, keyLength)) {
            Column first = left.column(key.column());
            Column second = right.column(key.column());
            int result = Boolean.compare(first.isNull(leftRow), second.isNull(rightRow)) * (key.nullsFirst() ? -1 : 1);
            if (result == 0 && !first.isNull(leftRow)) {
                result = valueOrders.get(key.column()).compare(first, leftRow, second, rightRow)
                        * (key.descending() ? -1 : 1);
            }
            if (result != 0) {
                return result;
            }
        }
        return 0;
    }

    private int compare(Batch left, int leftRow, Batch right, int rightRow) {
        int result = compareKeys(order.key().size(), left, leftRow, right, rightRow);
        for (int column = 0; result == 0 && column < types.size(); column++) {
            result = left.column(column).compareExact(leftRow, right.column(column), rightRow);
        }
        return result;
    }

    private String value(int column) {
        int number = random.nextInt(spreads.get(column)) - 1;
        boolean odd = random.nextInt(20) == 0;
        return switch (types.get(column).kind()) {
            case BIGINT -> odd ? any("-9223372036854775808", "9223372036854775807", "4294967296") : "" + number;
            case TEXT ->
                any("", "é", "12345678", "a prefix that is longer than one word ".repeat(odd ? 3 : 1)) + number;
            case DOUBLE -> odd ? any("NaN", "-0", "0", "Infinity", "-Infinity") : number + ".5";
            case CHAR -> number + any("", " ", "  ");
            default ->
                odd && types.get(column).modifiers().isEmpty()
                        ? any("NaN", "Infinity", "1e30", "-9000000000000000001", "9000000000000000002", "1e-200")
                        : number + any("", ".0", ".00", ".25");
        };
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
