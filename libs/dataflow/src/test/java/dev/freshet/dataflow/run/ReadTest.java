package dev.freshet.dataflow.run;

import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.RandomPlans;
import dev.freshet.dataflow.reference.Scenario;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** A read gives the answer computed from scratch, in order, whichever arrangements it can use. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class ReadTest {
    @Property(seed = "7", tries = 75)
    void seeks(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.chain(plans.seek()));
    }

    @Property(seed = "8", tries = 75)
    void sortsOfSeeks(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.sort(plans.chain(plans.seek())));
    }

    @Property(seed = "9", tries = 100)
    void limitsOfSorts(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.limit(plans.sort(plans.chain(plans.get()))));
    }

    @Property(seed = "10", tries = 50)
    void joinsOfSeeks(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.join(plans.seek(), plans.chain(plans.get())));
    }

    @Property(seed = "11", tries = 75)
    void nestedPlans(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.limit(plans.sort(plans.any(2))));
    }

    @Property(seed = "12", tries = 75)
    void reductions(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.reduce(plans.get()));
    }

    @Property(seed = "13", tries = 6)
    void limitsOfManyBatches(@ForAll long seed) {
        check(Scenario.large(seed), plans -> plans.limit(plans.sort(plans.get())));
    }

    private static void check(Scenario scenario, Function<RandomPlans, Plan> plan) {
        scenario.checkRead(plan.apply(scenario.plans()));
    }
}
