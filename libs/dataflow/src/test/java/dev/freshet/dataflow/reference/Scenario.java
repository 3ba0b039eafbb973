package dev.freshet.dataflow.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Read;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Random tables with random indexes, on which views and reads are compared with the {@link Reference}. */
public final class Scenario {
    private final RandomValues values;
    private final int maxInserts;
    private final int steps;
    private final Map<Long, Table> tables = new TreeMap<>();

    private Scenario(long seed, int spread, int maxInserts, int steps) {
        this.values = new RandomValues(new Random(seed), spread);
        this.maxInserts = maxInserts;
        this.steps = steps;
        List<Type> types =
                Stream.generate(() -> values.any(RandomValues.TYPES)).limit(3).toList();
        for (long relation = 0; relation < 2; relation++) {
            List<List<Integer>> keys = Stream.generate(() -> values.columns(types.size(), 3))
                    .limit(3)
                    .distinct()
                    .toList();
            tables.put(relation, new Table(values, types, keys));
        }
        change();
    }

    /** A few rows that collide all the time, over many steps. */
    public static Scenario small(long seed) {
        return new Scenario(seed, 3, 8, 10);
    }

    /** Rows that fill several batches, over a few steps. */
    public static Scenario large(long seed) {
        return new Scenario(seed, 5000, 3 * Batch.TARGET_ROWS, 2);
    }

    public RandomPlans plans() {
        return new RandomPlans(values, List.copyOf(tables.values()));
    }

    /** After every step, the view's deltas must sum to the answer. Returns the view. */
    public Dataflow checkView(Plan plan) {
        Map<Long, List<List<Integer>>> offered = new HashMap<>();
        contents()
                .forEach((relation, rows) ->
                        offered.put(relation, values.random().nextInt(4) == 0 ? List.of() : rows.keys()));
        RowOrder order = RowOrder.of(plan.types(), values.columns(plan.types().size(), 2));
        Dataflow view = new Dataflow(plan, order, offered, Supervisor.NONE);
        Bag rows = new Bag(plan.types());
        Bag errors = new Bag(RowError.TYPES);
        for (int step = 0; step <= steps; step++) {
            if (step > 0) {
                change();
            }
            Delta delta = step == 0 ? view.start(contents(), step) : view.step(tables, step);
            Reference.Answer expected = Reference.answer(plan, tables);
            assertThat(rows.add(delta.rows()).counts())
                    .as("step %d of %s", step, plan)
                    .isEqualTo(expected.rows().counts());
            assertThat(errors.add(delta.errors()).counts())
                    .as("errors in step %d of %s", step, plan)
                    .isEqualTo(expected.errors().counts());
            view.compact(values.any(List.of(0, 0, 3, maxInserts)));
        }
        return view;
    }

    /** A read must give the answer, or else one of its errors. Only a join or a limit may leave errors unreached. */
    public void checkRead(Plan plan) {
        for (int step = 0; step < steps; step++) {
            change();
            Reference.Answer expected = Reference.answer(plan, tables);
            Bag rows;
            try {
                rows = new Bag(plan.types()).add(Read.run(plan, contents(), List.of(), 0, Supervisor.NONE));
            } catch (FreshetException failure) {
                assertThat(expected.errors().counts().keySet())
                        .as("%s from %s", failure, plan)
                        .anyMatch(error -> error.get(1).equals(failure.detail()));
                continue;
            }
            if (!has(plan, Plan.Join.class) && !has(plan, Plan.Limit.class)) {
                assertThat(expected.errors().counts()).as("%s", plan).isEmpty();
            }
            assertThat(rows.counts()).as("%s", plan).isEqualTo(expected.rows().counts());
            if (has(plan, Plan.Sort.class)) {
                assertThat(List.copyOf(rows.counts().keySet()))
                        .as("order of %s", plan)
                        .isEqualTo(List.copyOf(expected.rows().counts().keySet()));
            }
        }
    }

    private static boolean has(Plan plan, Class<? extends Plan> kind) {
        return kind.isInstance(plan) || plan.inputs().stream().anyMatch(input -> has(input, kind));
    }

    private void change() {
        tables.values().forEach(table -> table.change(maxInserts));
    }

    private Map<Long, Contents> contents() {
        Map<Long, Contents> contents = new TreeMap<>();
        tables.forEach((relation, table) -> contents.put(relation, table.contents()));
        return contents;
    }
}
