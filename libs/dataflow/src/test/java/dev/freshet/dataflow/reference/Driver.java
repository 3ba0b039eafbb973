package dev.freshet.dataflow.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A view of relation 0, which has no arrangement to share, changed by hand. */
public final class Driver {
    private final RowOrder order;
    private final Dataflow view;
    private final Bag rows;
    private final Bag errors = new Bag(RowError.TYPES);

    public Driver(Plan plan, Bag contents, long time) {
        order = RowOrder.of(contents.types(), List.of());
        view = new Dataflow(plan, RowOrder.of(plan.types(), List.of()), Map.of(), Supervisor.NONE);
        rows = new Bag(plan.types());
        add(view.start(Map.of(0L, Contents.of(Trace.of(Run.of(order, contents.toBatch())))), time));
    }

    /** The rows that a hundred small changes touch must be about the same with ten times the state. */
    public static void assertLevelCost(
            Plan plan, IntFunction<Bag> contentsOfSize, BiFunction<Integer, Integer, Bag> changeOfSizeAndStep) {
        long[] work = IntStream.of(2_000, 20_000)
                .mapToLong(size -> {
                    Driver driver = new Driver(plan, contentsOfSize.apply(size), 0);
                    long before = driver.view.touchedRows();
                    for (int step = 0; step < 100; step++) {
                        driver.step(changeOfSizeAndStep.apply(size, step), step + 1);
                    }
                    return driver.view.touchedRows() - before;
                })
                .toArray();
        assertThat(work[1]).as("rows touched with ten times the state").isLessThan(2 * work[0]);
    }

    public void step(Bag change, long time) {
        add(view.step(Map.of(0L, new Unarranged(Delta.of(Run.of(order, change.toBatch())))), time));
    }

    public Dataflow view() {
        return view;
    }

    /** The sum of all its output. */
    public Bag rows() {
        return rows;
    }

    public Bag errors() {
        return errors;
    }

    private void add(Delta delta) {
        rows.add(delta.rows());
        errors.add(delta.errors());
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
