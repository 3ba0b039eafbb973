package dev.freshet.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.Example;

/** Work and state follow the change and the live rows. Both are counted, not timed. */
class DataflowCostTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);
    private static final RowOrder ORDER = RowOrder.of(TYPES, List.of(0));
    private static final Plan NUMBERS = new Plan.Get(0, TYPES);

    /** Each step of {@link #slide} retracts its current min. */
    private static final Plan PLAN = new Plan.Reduce(
            new Plan.Join(NUMBERS, NUMBERS, List.of(0), List.of(0)),
            List.of(),
            List.of(new Aggregate(AggregateFunction.MIN, 0), new Aggregate(AggregateFunction.SUM, 1)));

    @Example
    void smallChangesCostTheSameOnManyMoreRows() {
        assertThat(workOfSliding(100_000)).isLessThan(2 * workOfSliding(2000));
    }

    @Example
    void stateFollowsTheLiveRows() {
        int live = 2000;
        Dataflow view = started(live);
        long initial = view.retainedBytes();
        for (int step = 0; step < 5 * live; step++) {
            slide(view, step, live);
            assertThat(view.retainedBytes()).isLessThan(2 * initial);
        }
    }

    private static long workOfSliding(int live) {
        Dataflow view = started(live);
        long before = view.touchedRows();
        for (int step = 0; step < 1000; step++) {
            slide(view, step, live);
        }
        return view.touchedRows() - before;
    }

    private static Dataflow started(int live) {
        Dataflow view = new Dataflow(PLAN, RowOrder.of(PLAN.types(), List.of()), Map.of(), () -> {});
        Batch rows =
                Batch.inserting(List.of(LongColumn.of(LongStream.range(0, live).toArray())), live);
        view.start(Map.of(0L, Contents.of(Trace.of(Run.of(ORDER, rows)))));
        return view;
    }

    private static void slide(Dataflow view, long least, int live) {
        Batch change = new Batch(List.of(LongColumn.of(least, least + live)), new long[] {-1, 1}, 2);
        view.step(Map.of(0L, new Unarranged(Delta.of(Run.of(ORDER, change)))));
    }

    private record Unarranged(Delta changes) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            throw new AssertionError("no arrangement was offered");
        }

        @Override
        public Trace after(List<Integer> key) {
            return before(key);
        }
    }
}
