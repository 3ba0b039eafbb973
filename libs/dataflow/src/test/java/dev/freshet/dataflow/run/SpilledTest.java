package dev.freshet.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.sort.Pager;
import dev.freshet.columns.sort.Paging;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Scenario;
import dev.freshet.dataflow.trace.EagerPager;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/** With every chunk spilled, the answers are the same, and few chunks are read for them. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class SpilledTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT, Type.BIGINT);
    private static final RowOrder ORDER = RowOrder.of(TYPES, List.of(0));
    private static final int CHUNKS = 20;
    private static final int SIZE = CHUNKS * Batch.TARGET_ROWS;

    private final EagerPager pager = new EagerPager();

    @AfterProperty
    void uninstall() {
        pager.close();
    }

    @Property(seed = "1", tries = 80)
    void anyPlan(@ForAll long seed) {
        Scenario scenario = Scenario.small(seed);
        Plan plan = scenario.plans().any(3);
        scenario.checkView(plan);
        scenario.checkRead(scenario.plans().limit(scenario.plans().sort(plan)));
        scenario.checkRead(scenario.plans().sort(scenario.plans().seek()));
    }

    @Property(seed = "2", tries = 1)
    void manyChunks(@ForAll long seed) {
        Scenario scenario = Scenario.large(seed);
        List<Integer> keys = List.of(2, 1, 0);
        Plan join = new Plan.Join(scenario.plans().get(), scenario.plans().get(), keys, keys);
        scenario.checkView(join);
        scenario.checkRead(join);
    }

    @Example
    void aLookupReadsOneChunkAndAMissRarelyAny() {
        Trace even = Trace.of(run(SIZE, row -> 2 * row, row -> row));
        assertThat(pager.readsOf(() -> assertThat(even.lookup(key(50_000))).hasNext()))
                .isEqualTo(1);
        assertThat(pager.readsOf(() -> LongStream.range(0, 1000)
                        .forEach(row ->
                                assertThat(even.lookup(key(150 * row + 1))).isExhausted())))
                .isLessThan(50);
    }

    @Example
    void keysThatAreTooLongForASummaryAreReadInstead() {
        RowOrder order = RowOrder.of(List.of(Type.TEXT), List.of(0));
        IntFunction<Batch> keys = first -> Batch.inserting(
                List.of(BytesColumn.of(IntStream.range(0, 400)
                        .mapToObj(row -> "k".repeat(2000) + (first + 2 * row))
                        .toArray(String[]::new))),
                400);
        Spine spine = new Spine(Trace.of(Run.of(order, keys.apply(1000))));
        spine.add(Run.of(order, keys.apply(1001)));
        spine.add(Run.of(order, keys.apply(1400)).negate());
        assertThat(spine.compact(Long.MAX_VALUE)).isFalse();
        assertThat(count(spine.trace().scan())).isEqualTo(400);
        assertThat(spine.trace().size()).isEqualTo(800);
        assertThat(spine.trace().lookup(keys.apply(1398).copyRange(0, 1))).hasNext();
        assertThat(spine.trace().lookup(keys.apply(1400).copyRange(0, 1))).isExhausted();
    }

    @Example
    void aMergeReadsOnlyTheChunksThatOverlap() {
        Spine spine = new Spine(Trace.of(run(SIZE, row -> 2 * row, row -> row)));
        spine.add(run(1, row -> 50_001, row -> 0));
        assertThat(pager.readsOf(() -> spine.compact(Long.MAX_VALUE))).isEqualTo(2);
        assertThat(count(spine.trace().scan())).isEqualTo(SIZE + 1);
    }

    @Example
    void aJoinOnScatteredKeysReadsEachChunkAFewTimes() {
        Contents rows = Contents.of(Trace.of(run(SIZE, row -> row, row -> row * 7919 % SIZE)));
        Plan join = new Plan.Join(new Plan.Get(0, TYPES), new Plan.Get(1, TYPES), List.of(1), List.of(0));
        assertThat(pager.readsOf(() -> assertThat(
                                count(Read.run(join, Map.of(0L, rows, 1L, rows), List.of(), 0, Supervisor.NONE)))
                        .isEqualTo(SIZE)))
                .isLessThan(8 * CHUNKS);
    }

    @Example
    void aMergeThatFindsNoRoomLosesNothing() {
        Spine spine = new Spine(Trace.of(
                ORDER, List.of(run(SIZE, row -> 2 * row, row -> 0), run(SIZE, row -> 2 * row + 1, row -> 0))));
        Pager full = chunk -> {
            throw new IllegalStateException("no room");
        };
        Paging.install(full);
        assertThatThrownBy(() -> spine.compact(Long.MAX_VALUE)).hasMessage("no room");
        Paging.install(pager);
        assertThat(spine.compact(Long.MAX_VALUE)).isFalse();
        assertThat(count(spine.trace().scan())).isEqualTo(2L * SIZE);
    }

    private static Run run(int size, LongUnaryOperator key, LongUnaryOperator value) {
        return Run.of(
                ORDER,
                Batch.inserting(
                        List.of(
                                LongColumn.of(LongStream.range(0, size).map(key).toArray()),
                                LongColumn.of(
                                        LongStream.range(0, size).map(value).toArray())),
                        size));
    }

    private static Batch key(long value) {
        return Batch.inserting(List.of(LongColumn.of(value)), 1);
    }

    private static long count(Iterator<Batch> batches) {
        long count = 0;
        while (batches.hasNext()) {
            count += batches.next().diffSum();
        }
        return count;
    }
}
