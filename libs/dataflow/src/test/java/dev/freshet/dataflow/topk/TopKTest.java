package dev.freshet.dataflow.topk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.reference.Scenario;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class TopKTest {
    private static final Plan NUMBERS = new Plan.Get(0, List.of(Type.BIGINT));

    @Property(seed = "1", tries = 150)
    void viewsAndReadsMatchTheReference(@ForAll long seed) {
        check(Scenario.small(seed));
    }

    @Property(seed = "2", tries = 2)
    void rowsMayFillManyBatches(@ForAll long seed) {
        check(Scenario.large(seed));
    }

    @Example
    void takingTheFirstRowAgainAndAgainCostsTheSameInALargerGroup() {
        Driver.assertLevelCost(
                top(3, 10, true),
                TopKTest::numbers,
                (size, step) -> new Bag(NUMBERS.types()).add(-1, step).add(1, (long) size + step));
    }

    @Example
    void aChangeCostsTheSameUnderAnyCount() {
        assertThat(cost(top(0, 5000, false), new Bag(NUMBERS.types()).add(1, -1)))
                .isEqualTo(cost(top(0, 5, false), new Bag(NUMBERS.types()).add(1, -1)));
    }

    @Example
    void aChangeBeyondTheCutReadsOnlyItselfAndTheMark() {
        assertThat(cost(top(0, 5000, false), new Bag(NUMBERS.types()).add(-1, 7000)))
                .isLessThan(6);
    }

    @Example
    void copiesAreCountedAndNotListed() {
        long many = 1L << 50;
        Driver driver = new Driver(
                top(many, many, false),
                new Bag(NUMBERS.types()).add(many + 1, 1).add(many, 2),
                0);
        driver.step(new Bag(NUMBERS.types()).add(2, 0), 1);
        assertThat(driver.rows().counts()).isEqualTo(Map.of(List.of("1"), 3L, List.of("2"), many - 3));
    }

    private static void check(Scenario scenario) {
        Plan plan = scenario.plans().windows().topK(scenario.plans().get());
        scenario.checkView(plan);
        scenario.checkRead(plan);
    }

    private static long cost(Plan plan, Bag change) {
        Driver driver = new Driver(plan, numbers(10_000), 0);
        long before = driver.view().touchedRows();
        driver.step(change, 1);
        return driver.view().touchedRows() - before;
    }

    private static Plan top(long offset, long count, boolean withTies) {
        return new Plan.TopK(NUMBERS, List.of(), List.of(SortKey.ascending(0)), offset, count, withTies);
    }

    private static Bag numbers(int size) {
        return Bag.ofLongs(1, LongStream.range(0, size).mapToObj(number -> new long[] {number}));
    }
}
