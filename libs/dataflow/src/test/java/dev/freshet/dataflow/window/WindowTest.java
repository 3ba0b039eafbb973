package dev.freshet.dataflow.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.reference.RandomValues;
import dev.freshet.dataflow.reference.RandomWindows;
import dev.freshet.dataflow.reference.Scenario;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class WindowTest {
    @Property(seed = "1", tries = 100)
    void viewsAndReadsMatchTheReference(@ForAll long seed) {
        Scenario scenario = Scenario.small(seed);
        Plan plan = scenario.plans().windows().window(scenario.plans().get());
        scenario.checkView(plan);
        scenario.checkRead(plan);
    }

    /** The reference is too slow for partitions in which a change is repaired from a part. */
    @Property(seed = "2", tries = 150)
    void repairsOfLongPartitionsMatchComputingThemAgain(@ForAll long seed) {
        RandomValues values = new RandomValues(new Random(seed), Math.floorMod(seed, 2) == 0 ? 12 : 80);
        List<Type> types = List.of(Type.BIGINT, values.any(RandomValues.TYPES), Type.INTEGER);
        Plan plan = new RandomWindows(values).window(new Plan.Get(0, types));
        checkRepairs(
                plan,
                values.random(),
                100,
                12,
                () -> types.stream().map(values::next).toList());
    }

    @Property(seed = "3", tries = 2)
    void partitionsMayFillManyBatches(@ForAll long seed) {
        Random random = new Random(seed);
        Plan input = new Plan.Get(0, List.of(Type.BIGINT, Type.BIGINT));
        WindowCall sum = new WindowCall.Aggregated(new Aggregate(AggregateFunction.SUM, 1), Frame.DEFAULT);
        Plan plan = new Plan.Window(input, List.of(0), List.of(SortKey.ascending(1)), List.of(sum));
        checkRepairs(
                plan,
                random,
                2 * Batch.TARGET_ROWS,
                2,
                () -> List.of("" + random.nextInt(3), "" + random.nextInt(9000)));
    }

    /** Less a month, the 31st of March at one o'clock comes before the 30th at eleven. */
    @Property(seed = "4", tries = 16)
    void repairsAllowForMonthsOfUnequalLength(@ForAll long seed) {
        Random random = new Random(seed);
        Expression month = new Expression.Literal(Type.INTERVAL, "1 mon");
        Frame frame = new Frame(
                Frame.Unit.RANGE,
                new Frame.Bound(random.nextBoolean() ? Frame.Edge.PRECEDING : Frame.Edge.FOLLOWING, month),
                new Frame.Bound(Frame.Edge.FOLLOWING, month),
                Frame.Exclusion.NO_OTHERS);
        Plan plan = new Plan.Window(
                new Plan.Get(0, List.of(Type.TIMESTAMP)),
                List.of(),
                List.of(new SortKey(0, random.nextBoolean(), false)),
                List.of(new WindowCall.Aggregated(Aggregate.COUNT_ROWS, frame)));
        checkRepairs(plan, random, 400, 12, () -> {
            LocalDate day = LocalDate.of(2025, 2 + random.nextInt(11), 1).minusDays(random.nextInt(5));
            return List.of(day + " " + (10 + random.nextInt(14)) + ":00:00");
        });
    }

    private static void checkRepairs(Plan plan, Random random, int size, int steps, Supplier<List<String>> newRow) {
        Bag contents = new Bag(plan.inputs().get(0).types());
        Stream.generate(newRow).limit(size).forEach(row -> contents.add(row, 1 + random.nextInt(8) / 7));
        Driver driver = new Driver(plan, contents, 0);
        for (int step = 1; step <= steps; step++) {
            Bag change = new Bag(contents.types());
            List<List<String>> live = new ArrayList<>(contents.counts().keySet());
            Collections.shuffle(live, random);
            live.stream().limit(random.nextInt(4)).forEach(row -> change.add(row, random.nextInt(5) == 0 ? 2 : -1));
            Stream.generate(newRow).limit(random.nextInt(3)).forEach(row -> change.add(row, 1));
            driver.step(change, step);
            Driver fresh = new Driver(plan, contents.add(change), 0);
            assertThat(driver.rows().counts())
                    .as("step %d of %s", step, plan)
                    .isEqualTo(fresh.rows().counts());
            assertThat(driver.errors().counts())
                    .as("errors in step %d of %s", step, plan)
                    .isEqualTo(fresh.errors().counts());
        }
    }
}
