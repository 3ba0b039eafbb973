package dev.freshet.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Example;

/** Work and state follow the change and the live rows. Both are counted, not timed. */
class DataflowCostTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);
    private static final Plan NUMBERS = new Plan.Get(0, TYPES);

    /** Each step of {@link #slide} retracts its current min. */
    private static final Plan PLAN = new Plan.Reduce(
            new Plan.Join(NUMBERS, NUMBERS, List.of(0), List.of(0)),
            List.of(),
            List.of(new Aggregate(AggregateFunction.MIN, 0), new Aggregate(AggregateFunction.SUM, 1)));

    @Example
    void smallChangesCostTheSameOnManyMoreRows() {
        Driver.assertLevelCost(PLAN, DataflowCostTest::numbers, DataflowCostTest::slide);
    }

    @Example
    void stateFollowsTheLiveRows() {
        int live = 2000;
        Driver driver = new Driver(PLAN, numbers(live), 0);
        long initial = driver.view().retainedBytes();
        for (int step = 0; step < 5 * live; step++) {
            driver.step(slide(live, step), step + 1);
            assertThat(driver.view().retainedBytes()).isLessThan(2 * initial);
        }
    }

    private static Bag numbers(int live) {
        return Bag.ofLongs(1, LongStream.range(0, live).mapToObj(number -> new long[] {number}));
    }

    private static Bag slide(int live, int least) {
        return new Bag(TYPES).add(-1, least).add(1, (long) least + live);
    }
}
