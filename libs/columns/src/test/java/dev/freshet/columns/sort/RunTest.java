package dev.freshet.columns.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RunTest {
    private static final RowOrder NUMBERS = RowOrder.of(List.of(Type.BIGINT), List.of(0));

    @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
    void builderSortsAndConsolidates(@ForAll long seed) {
        RandomRows rows = new RandomRows(new Random(seed));
        List<Batch> input = rows.batches();
        RunBuilder builder = new RunBuilder(rows.order);
        input.forEach(builder::add);
        rows.assertHolds(builder.build(), input);
    }

    @Property(seed = "21", tries = 60, shrinking = ShrinkingMode.OFF)
    void aSharedSorterSortsEachSetAsIfAlone(@ForAll long seed) {
        RandomRows rows = new RandomRows(new Random(seed));
        List<Batch> input = rows.batches();
        SharedSorter sorter = new SharedSorter();
        rows.assertHolds(sorter.sort(rows.order, input), input);

        // The same columns and key with other diffs, so that other rows cancel.
        List<Batch> inserted = input.stream()
                .map(batch -> Batch.inserting(batch.columns(), batch.size()))
                .toList();
        rows.assertHolds(sorter.sort(rows.order, inserted), inserted);
    }

    @Example
    void rowsThatComeByKeyAreCopiedOnlyWhereTheyAreOutOfOrder() {
        RowOrder order = RowOrder.of(List.of(Type.BIGINT, Type.BIGINT), List.of(0));
        int size = Batch.TARGET_ROWS;
        List<Batch> input = new ArrayList<>();
        for (int index = 0; index < 5; index++) {
            long first = (long) index * size;
            // Keys come in pairs, and each batch ends in the middle of one.
            long[] keys = LongStream.range(first, first + size)
                    .map(row -> (row + 1) / 2)
                    .toArray();
            long[] values = LongStream.range(first, first + size).toArray();
            values[2] = index == 1 ? -1 : values[2];
            values[0] = index == 4 ? -1 : values[0];
            input.add(Batch.inserting(List.of(LongColumn.of(keys), LongColumn.of(values)), size));
        }
        RunBuilder expected = new RunBuilder(order);
        input.forEach(expected::add);

        Run sorted = new SharedSorter().sort(order, input);

        assertThat(Run.isConsolidated(order, sorted.batches())).isTrue();
        assertThat(Run.merge(order, List.of(sorted, expected.build().negate())).size())
                .isZero();
        assertThat(sorted.batches()).contains(input.get(0), input.get(2));
    }

    @Property(seed = "2", tries = 60, shrinking = ShrinkingMode.OFF)
    void sortingByKeyIsStable(@ForAll long seed) {
        RandomRows rows = new RandomRows(new Random(seed));
        Batch batch = rows.batch();
        int keyLength = rows.order.key().size();
        int[] expected = IntStream.range(0, batch.size())
                .boxed()
                .sorted((left, right) -> rows.compareKeys(keyLength, batch, left, batch, right))
                .mapToInt(Integer::intValue)
                .toArray();
        assertThat(rows.order.sortByKey(batch)).isEqualTo(expected);
    }

    @Property(seed = "3", tries = 80, shrinking = ShrinkingMode.OFF)
    void mergeGivesTheSumUnderAnyBudget(@ForAll long seed) {
        Random random = new Random(seed);
        RandomRows rows = new RandomRows(random);
        List<Batch> input = rows.batches();
        if (!input.isEmpty() && random.nextBoolean()) {
            input.add(input.get(0).negate());
        }
        Merger merger = new Merger(
                rows.order,
                input.stream().map(batch -> Run.of(rows.order, batch)).toList());
        while (!merger.isDone()) {
            int budget = 1 + random.nextInt(random.nextBoolean() ? 3 : 3000);
            assertThat(merger.advance(budget)).isLessThanOrEqualTo(budget + Batch.TARGET_ROWS);
        }
        rows.assertHolds(merger.finish(), input);
    }

    @Property(seed = "4", tries = 80, shrinking = ShrinkingMode.OFF)
    void sliceKeepsTheKeysBetweenItsBounds(@ForAll long seed) {
        Random random = new Random(seed);
        RandomRows rows = new RandomRows(random);
        RunBuilder builder = new RunBuilder(rows.order);
        rows.batches().forEach(builder::add);
        Batch samples = rows.batch();
        builder.add(samples);
        Run run = builder.build();
        if (samples.isEmpty()) {
            return;
        }
        int keyLength = random.nextInt(rows.order.key().size() + 1);
        Batch keys = samples.project(rows.order.key().subList(0, keyLength));
        int low = random.nextInt(samples.size());
        int high = random.nextInt(samples.size());
        KeyBound lower = new KeyBound(keys.copyRange(low, low + 1), random.nextBoolean());
        KeyBound upper = new KeyBound(keys.copyRange(high, high + 1), random.nextBoolean());
        List<Batch> expected = new ArrayList<>();
        for (Batch batch : run.batches()) {
            int[] inside = IntStream.range(0, batch.size())
                    .filter(row -> rows.compareKeys(keyLength, batch, row, samples, low) >= (lower.inclusive() ? 0 : 1))
                    .filter(row -> rows.compareKeys(keyLength, batch, row, samples, high) < (upper.inclusive() ? 1 : 0))
                    .toArray();
            expected.add(batch.gather(inside, inside.length));
        }
        rows.assertHolds(run.slice(lower, upper), expected);
    }

    @Example
    void millionsOfRowsAreSortedInPiecesAndMerged() {
        int distinct = 1_200_000;
        RunBuilder builder = new RunBuilder(NUMBERS);
        for (long start = 0; start < 2L * distinct; start += 4000) {
            builder.add(numbers(LongStream.range(start, start + 4000).map(index -> index * 7919 % distinct)));
        }
        long next = 0;
        for (Batch batch : builder.build().batches()) {
            assertThat(((LongColumn) batch.column(0)).values())
                    .isEqualTo(LongStream.range(next, next + batch.size()).toArray());
            assertThat(Arrays.stream(batch.diffs()).allMatch(diff -> diff == 2)).isTrue();
            next += batch.size();
        }
        assertThat(next).isEqualTo(distinct);
    }

    @Example
    void mergeSharesTheChunksThatNothingOverlaps() {
        Run large = Run.of(NUMBERS, numbers(LongStream.range(0, 10 * Batch.TARGET_ROWS)));
        Run change = Run.of(NUMBERS, numbers(LongStream.of(20_000)).negate());
        Run merged = Run.merge(NUMBERS, List.of(large, change));
        assertThat(merged.size()).isEqualTo(large.size() - 1);
        assertThat(merged.chunks()).filteredOn(large.chunks()::contains).hasSize(9);
    }

    @Example
    void smallRunsMergeIntoFullChunks() {
        Run run = Run.empty(NUMBERS);
        for (long start = 0; start < 20_000; start += 100) {
            run = Run.merge(NUMBERS, List.of(run, Run.of(NUMBERS, numbers(LongStream.range(start, start + 100)))));
        }
        assertThat(run.chunks().size()).isLessThanOrEqualTo(20_000 / (Batch.TARGET_ROWS / 2) + 1);
    }

    @Example
    void chunksOfWideRowsAreCutByBytes() {
        RowOrder order = RowOrder.of(List.of(Type.TEXT), List.of());
        int valueBytes = 300_000;
        String[] values = IntStream.range(0, 40)
                .mapToObj(index -> index * 7 % 40 + "x".repeat(valueBytes))
                .toArray(String[]::new);
        Batch wide = Batch.inserting(List.of(BytesColumn.of(values)), values.length);
        Run sorted = Run.of(order, wide);
        Run merged = Run.merge(order, List.of(sorted, sorted));
        Run recut = Run.ofSorted(order, List.of(wide.gather(order.sort(wide), wide.size())));
        assertThat(List.of(sorted, merged, recut)).allSatisfy(run -> {
            assertThat(run.size()).isEqualTo(values.length);
            assertThat(run.chunks()).allMatch(chunk -> chunk.retainedBytes() < Chunk.TARGET_BYTES + valueBytes);
        });
    }

    @Example
    void rowsThatBreakTheInvariantAreRefused() {
        Batch zeroDiff = new Batch(List.of(LongColumn.of(1)), new long[] {0}, 1);
        List<List<Batch>> cases = List.of(
                List.of(numbers(LongStream.of(2, 1))),
                List.of(numbers(LongStream.of(1)), numbers(LongStream.of(1))),
                List.of(zeroDiff));
        assertThat(cases)
                .allSatisfy(batches ->
                        assertThatIllegalArgumentException().isThrownBy(() -> Run.ofSorted(NUMBERS, batches)));
    }

    @Example
    void runsOfAnotherOrderAreRefused() {
        Run unkeyed = Run.empty(RowOrder.of(NUMBERS.types(), List.of()));
        assertThatIllegalArgumentException().isThrownBy(() -> Run.merge(NUMBERS, List.of(unkeyed)));
    }

    private static Batch numbers(LongStream values) {
        LongColumn column = LongColumn.of(values.toArray());
        return Batch.inserting(List.of(column), column.size());
    }
}
