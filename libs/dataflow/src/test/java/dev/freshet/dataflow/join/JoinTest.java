package dev.freshet.dataflow.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.RandomPlans;
import dev.freshet.dataflow.reference.Scenario;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Every kind of join gives the reference's rows and errors, as a view and as a read. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class JoinTest {
    @Property(seed = "1", tries = 100)
    void everyKindOverPrivateAndSharedSides(@ForAll long seed, @ForAll JoinKind kind) {
        check(
                Scenario.small(seed),
                plans -> plans.joins().of(kind, plans.chain(plans.get()), plans.chain(plans.get())));
    }

    @Property(seed = "2", tries = 50)
    void inequalitiesAndBands(@ForAll long seed) {
        check(Scenario.small(seed), plans -> plans.joins().unequal(plans.get(), plans.chain(plans.get())));
    }

    @Example
    void treesOfInnerJoins() {
        int deltaJoins = 0;
        for (int seed = 0; seed < 120; seed++) {
            Scenario scenario = Scenario.small(seed);
            Plan plan = scenario.plans().joins().tree(seed % 4 == 0 ? 4 : 3);
            deltaJoins += hasDeltaJoin(scenario.checkView(plan).profile()) ? 1 : 0;
        }
        assertThat(deltaJoins).as("the trees that ran as delta joins").isGreaterThan(20);
    }

    @Property(seed = "4", tries = 2)
    void manyBatches(@ForAll long seed, @ForAll boolean conditional) {
        check(Scenario.large(seed), plans -> {
            Plan left = plans.get();
            List<Integer> keys = List.of(0, 1, 2);
            Type type = left.types().get(0);
            Expression equal = Typing.operator(
                    "=", Operand.of(new Expression.ColumnRef(0, type)), Operand.of(new Expression.ColumnRef(3, type)));
            return new Plan.Join(
                    left, plans.get(), JoinKind.FULL, keys, keys, Set.of(1), conditional ? equal : Expression.TRUE);
        });
    }

    private static boolean hasDeltaJoin(Profile operator) {
        return operator.method().equals(Optional.of("delta"))
                || operator.inputs().stream().anyMatch(JoinTest::hasDeltaJoin);
    }

    private static void check(Scenario scenario, Function<RandomPlans, Plan> planOf) {
        Plan plan = planOf.apply(scenario.plans());
        scenario.checkView(plan);
        scenario.checkRead(plan);
    }
}
