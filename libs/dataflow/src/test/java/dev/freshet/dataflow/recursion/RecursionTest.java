package dev.freshet.dataflow.recursion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Walks from node 0 along edges that come and go. */
class RecursionTest {
    private static final List<Type> NODE = List.of(Type.BIGINT);
    private static final List<Type> EDGE = List.of(Type.BIGINT, Type.BIGINT);

    @Property(seed = "1", tries = 150, shrinking = ShrinkingMode.OFF)
    void unionFollowsDeletionsInsideCycles(@ForAll long seed) {
        check(new Random(seed), true);
    }

    @Property(seed = "2", tries = 100, shrinking = ShrinkingMode.OFF)
    void unionAllCountsEveryPath(@ForAll long seed) {
        check(new Random(seed), false);
    }

    @Example
    void anEndlessWalkIsAnErrorUntilItsCycleIsCut() {
        for (int copies : List.of(1, 2)) {
            Bag edges = new Bag(EDGE).add(1, 0, 1).add(copies, 1, 0);
            Driver driver = new Driver(walk(false), edges, 0);
            assertThat(driver.errors().counts().keySet())
                    .extracting(error -> error.get(0))
                    .containsExactly("iteration_limit");
            assertThatThrownBy(() -> read(walk(false), edges)).hasMessageContaining("may have a cycle");

            driver.step(new Bag(EDGE).add(-copies, 1, 0), 1);
            assertThat(driver.errors().counts()).isEmpty();
            assertThat(driver.rows().counts())
                    .isEqualTo(new Bag(NODE).add(1, 0).add(1, 1).counts());
        }
    }

    @Example
    void aReadRunsOnlyTheRoundsThatItsLimitNeeds() {
        Plan firstThree = new Plan.Limit(walk(false), new Expression.Literal(Type.BIGINT, "3"), null);
        assertThat(read(firstThree, new Bag(EDGE).add(1, 0, 0)).counts()).isEqualTo(Map.of(List.of("0"), 3L));
    }

    @Example
    void movingALeafCostsTheSameInALargerTree() {
        for (boolean distinct : List.of(true, false)) {
            Driver.assertLevelCost(
                    walk(distinct),
                    size -> Bag.ofLongs(2, LongStream.range(1, size).mapToObj(node -> new long[] {node / 4, node})),
                    (size, step) -> new Bag(EDGE)
                            .add(-1, (size - 1 - step) / 4, size - 1 - step)
                            .add(1, step, size - 1 - step));
        }
    }

    private static void check(Random random, boolean cyclic) {
        Bag edges = new Bag(EDGE);
        Driver driver = new Driver(walk(cyclic), edges.add(change(random, edges, cyclic)), 0);
        for (int step = 1; step < 20; step++) {
            Map<List<String>, Long> expected = walked(edges, cyclic).counts();
            assertThat(driver.rows().counts()).as("over %s", edges.counts()).isEqualTo(expected);
            assertThat(read(walk(cyclic), edges).counts()).isEqualTo(expected);
            Bag change = change(random, edges, cyclic);
            edges.add(change);
            driver.step(change, step);
        }
    }

    private static Bag change(Random random, Bag edges, boolean cyclic) {
        Bag change = new Bag(EDGE);
        edges.counts().keySet().forEach(edge -> change.add(edge, random.nextInt(5) == 0 ? -1 : 0));
        for (int added = random.nextInt(6); added > 0; added--) {
            int from = random.nextInt(8);
            change.add(1, from, cyclic ? random.nextInt(8) : from + 1 + random.nextInt(3));
        }
        return change;
    }

    private static Bag walked(Bag edges, boolean distinct) {
        Bag all = new Bag(NODE);
        for (Bag round = new Bag(NODE).add(1, 0); !round.counts().isEmpty(); ) {
            all.add(round);
            Bag next = new Bag(NODE);
            for (var edge : edges.counts().entrySet()) {
                next.add(
                        edge.getKey().subList(1, 2),
                        edge.getValue()
                                * round.counts().getOrDefault(edge.getKey().subList(0, 1), 0L));
            }
            if (distinct) {
                next.counts().keySet().removeAll(all.counts().keySet());
                next.counts().replaceAll((node, paths) -> 1L);
            }
            round = next;
        }
        return all;
    }

    private static Plan walk(boolean distinct) {
        Plan start = new Plan.Constant(NODE, List.of(List.of(new Expression.Literal(Type.BIGINT, "0"))));
        Plan pairs = new Plan.Join(new Plan.Ref(1, NODE), new Plan.Get(0, EDGE), List.of(0), List.of(0));
        return new Plan.Recursive(
                1, start, new Plan.Project(pairs, List.of(new Expression.ColumnRef(2, Type.BIGINT))), distinct);
    }

    /** Unlike the driver's view, this looks edges up in their own arrangement. */
    private static Bag read(Plan plan, Bag edges) {
        Contents contents = Contents.of(Trace.of(Run.of(RowOrder.of(EDGE, List.of(0)), edges.toBatch())));
        return new Bag(NODE).add(Read.run(plan, Map.of(0L, contents), List.of(), 0, Supervisor.NONE));
    }
}
