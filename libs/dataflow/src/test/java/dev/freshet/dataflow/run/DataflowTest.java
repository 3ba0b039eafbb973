package dev.freshet.dataflow.run;

import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.RandomPlans;
import dev.freshet.dataflow.reference.Scenario;
import java.util.List;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** A view's deltas sum to the answer computed from scratch, rows and errors alike. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class DataflowTest {
    @Property(seed = "1", tries = 60)
    void filtersAndProjections(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.chain(plans.get()));
    }

    @Property(seed = "2", tries = 100)
    void joinsOfPrivateAndSharedSides(@ForAll long seed) {
        check(
                Scenario.small(seed),
                plans -> plans.chain(plans.join(plans.chain(plans.get()), plans.chain(plans.get()))));
    }

    @Property(seed = "3", tries = 200)
    void reductions(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.reduce(plans.get()));
    }

    @Property(seed = "4", tries = 75)
    void nestedPlans(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.any(3));
    }

    @Property(seed = "5", tries = 4)
    void reductionsOfManyBatches(@ForAll long seed) {
        check(Scenario.large(seed), plans -> plans.reduce(plans.get()));
    }

    @Property(seed = "6", tries = 3)
    void joinsOfManyBatches(@ForAll long seed) {
        check(
                Scenario.large(seed),
                plans -> new Plan.Join(plans.get(), plans.get(), List.of(0, 1, 2), List.of(0, 1, 2)));
    }

    private static void check(Scenario scenario, Function<RandomPlans, Plan> plan) {
        scenario.checkView(plan.apply(scenario.plans()));
    }
}
