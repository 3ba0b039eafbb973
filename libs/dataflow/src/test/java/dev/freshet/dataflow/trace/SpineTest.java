package dev.freshet.dataflow.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.RandomValues;
import dev.freshet.dataflow.reference.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class SpineTest {
    private static final RowOrder PAIRS = RowOrder.of(List.of(Type.BIGINT, Type.BIGINT), List.of(0));
    private static final int PIECE = 1 << 15;

    @Property(seed = "1", tries = 40)
    void tracesHoldTheSumUnderAnyScheduleOfMerges(@ForAll long seed) {
        check(new RandomValues(new Random(seed), 6), 25, List.of(1, 5, 150));
    }

    @Property(seed = "2", tries = 2)
    void tracesOfManyChunksHoldTheSum(@ForAll long seed) {
        check(new RandomValues(new Random(seed), 5000), 5, List.of(3 * Batch.TARGET_ROWS));
    }

    @Example
    void endlessUpdatesKeepFewRunsAndFewDeadRows() {
        int live = 2000;
        Random random = new Random(3);
        long[] versions = new long[live];
        Batch rows = Batch.inserting(
                List.of(LongColumn.of(LongStream.range(0, live).toArray()), LongColumn.of(versions.clone())), live);
        Spine spine = new Spine(Trace.of(Run.of(PAIRS, rows)));
        for (int update = 0; update < 20 * live; update++) {
            int key = random.nextInt(live);
            long old = versions[key]++;
            spine.add(Run.of(
                    PAIRS,
                    new Batch(List.of(LongColumn.of(key, key), LongColumn.of(old, old + 1)), new long[] {-1, 1}, 2)));
            assertThat(spine.trace().size()).isLessThan(2L * live);
            assertThat(spine.trace().runs().size()).isLessThan(16);
        }
        assertThat(spine.compact(Long.MAX_VALUE)).isFalse();
        assertThat(spine.trace().size()).isEqualTo(live);
    }

    @Example
    void aBacklogLeavesTheOldestRunForAfterwardsButKeepsItsRowsBounded() {
        int live = 200_000;
        int piece = 20_000;
        Run oldest = Run.of(PAIRS, versions(0, live, 0));
        Spine spine = new Spine(Trace.of(oldest));
        for (int step = 0; step < 40; step++) {
            int from = step * piece % live;
            int version = step * piece / live;
            spine.add(Run.merge(
                    PAIRS,
                    List.of(
                            Run.of(PAIRS, versions(from, piece, version).negate()),
                            Run.of(PAIRS, versions(from, piece, version + 1)))));
            if (step < 4) {
                assertThat(spine.trace().runs().get(0)).isSameAs(oldest);
            }
            assertThat(spine.trace().size()).isLessThan(3L * live);
        }
    }

    @Example
    void aBacklogThatNobodyReadsIsMergedOnce() {
        Spine spine = new Spine(Trace.of(Run.of(PAIRS, versions(0, 40 * PIECE, 0))));
        for (int step = 1; step < Run.MOST_MERGED_RUNS; step++) {
            spine.add(interleaved(step));
        }
        assertThat(spine.mergeWork()).isZero();

        spine.add(interleaved(Run.MOST_MERGED_RUNS));
        for (int step = 0; spine.trace().runs().size() > Run.MOST_MERGED_RUNS; step++) {
            assertThat(step).as("later changes pay for the merge").isLessThan(8);
            spine.add(Run.of(PAIRS, versions(-(step + 1) * PIECE, PIECE, 0)));
        }
        assertThat(spine.mergeWork()).isEqualTo((long) Run.MOST_MERGED_RUNS * PIECE);
    }

    @Example
    void aBacklogIsMergedAsItComesIfItIsSoughtOrScanned() {
        List<Consumer<Trace>> readers = List.of(
                trace -> trace.lookup(keys(PIECE / 4)).forEachRemaining(found -> {}),
                trace -> seekOneByOne(trace, PIECE / 4),
                Trace::scan);
        for (Consumer<Trace> reader : readers) {
            Spine spine = new Spine(Trace.of(Run.of(PAIRS, versions(0, 20 * PIECE, 0))));
            for (int step = 1; step <= 12; step++) {
                reader.accept(spine.trace());
                spine.add(interleaved(step));
                assertThat(spine.trace().runs().size()).isLessThan(8);
            }
        }
    }

    @Example
    void readsAfterABacklogPayForItsMergeWithNoFurtherChange() {
        Spine spine = new Spine(Trace.of(Run.of(PAIRS, versions(0, 20 * PIECE, 0))));
        for (int step = 1; step <= 8; step++) {
            spine.add(interleaved(step));
        }
        for (int step = 0; step < 40; step++) {
            long before = spine.mergeWork();
            seekOneByOne(spine.trace(), 1000);
            spine.add(Run.empty(PAIRS));
            assertThat(spine.mergeWork() - before).isLessThan(PIECE / 2);
        }
        assertThat(spine.trace().runs()).hasSize(2);
        assertThat(rowCount(spine.trace().scan())).isEqualTo(28 * PIECE);
    }

    @Example
    void smallChangesEndABacklogsWait() {
        Spine spine = new Spine(Trace.of(Run.of(PAIRS, versions(0, 20 * PIECE, 0))));
        for (int step = 1; step <= 5; step++) {
            spine.add(interleaved(step));
        }
        for (int step = 1; step <= 1000; step++) {
            spine.add(Run.of(PAIRS, versions(0, 50, -step)));
        }
        assertThat(spine.trace().runs().size()).isLessThan(10);
        assertThat(rowCount(spine.trace().scan())).isEqualTo(25 * PIECE + 50 * 1000);
    }

    /** As large as a piece of a backlog, and with the same keys as every other. */
    private static Run interleaved(int version) {
        return Run.of(PAIRS, versions(0, PIECE, version));
    }

    private static void seekOneByOne(Trace trace, int count) {
        Batch keys = keys(count);
        for (int key = 0; key < count; key++) {
            trace.cursor().seek(keys, key);
        }
    }

    private static Batch keys(int count) {
        return versions(0, count, 0).project(List.of(0));
    }

    private static Batch versions(int from, int count, int version) {
        long[] versions = new long[count];
        Arrays.fill(versions, version);
        return Batch.inserting(
                List.of(LongColumn.of(LongStream.range(from, from + count).toArray()), LongColumn.of(versions)), count);
    }

    private static void check(RandomValues values, int steps, List<Integer> sizes) {
        List<Type> types = List.of(values.any(RandomValues.TYPES), Type.INTEGER);
        List<Integer> key = values.columns(2, 2);
        Table table = new Table(values, types, List.of(key));
        for (int step = 0; step < steps; step++) {
            Bag earlier = new Bag(types).add(table.rows());
            table.change(values.any(sizes));
            Trace trace = table.after(key);
            List<Map.Entry<List<String>, Long>> expected =
                    entries(table.rows().sorted(trace.order().sortKeys()));
            assertThat(entries(new Bag(types).add(trace.scan()))).isEqualTo(expected);
            assertThat(rowCount(trace.scan())).as("each row comes once").isEqualTo(expected.size());
            assertThat(rowCount(trace.scanBackward())).isEqualTo(expected.size());
            Collections.reverse(expected);
            assertThat(entries(new Bag(types).add(trace.scanBackward()))).isEqualTo(expected);
            assertThat(new Bag(types).add(table.before(key).scan()).counts())
                    .as("an earlier trace")
                    .isEqualTo(earlier.counts());
        }
    }

    private static int rowCount(Iterator<Batch> batches) {
        int count = 0;
        while (batches.hasNext()) {
            count += batches.next().size();
        }
        return count;
    }

    private static List<Map.Entry<List<String>, Long>> entries(Bag bag) {
        return new ArrayList<>(bag.counts().entrySet());
    }
}
