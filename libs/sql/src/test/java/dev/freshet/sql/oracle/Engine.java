package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.run.Read;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.command.Command;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs planned queries on some relations. Their traces are never merged, so they keep their retracted rows. */
final class Engine {
    private record Change(Delta changes, Contents earlier, Contents later) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            return earlier.arrangedBy(key);
        }

        @Override
        public Trace after(List<Integer> key) {
            return later.arrangedBy(key);
        }
    }

    private final Map<Long, Contents> contents = new HashMap<>();
    private final Map<Long, Change> lastChanges = new HashMap<>();

    /** Starts with every relation empty. */
    Engine(List<Table> tables) {
        for (Table table : tables) {
            List<Trace> arrangements = Stream.concat(Stream.of(table.key()), table.indexes().stream())
                    .map(key -> Trace.empty(RowOrder.of(Field.types(table.columns()), key)))
                    .toList();
            contents.put(table.id(), new Contents(arrangements, Run.empty(Delta.ERROR_ORDER)));
        }
    }

    static PlannedQuery planView(String query, Names names) {
        Statement statement =
                Statements.parse("CREATE MATERIALIZED VIEW v AS " + query).get(0);
        return Planner.planView((Command.CreateView) ((Statement.Change) statement).command(), names);
    }

    /** Changes the relations, at one time, so that they hold these rows. Every view must then take a step. */
    void advanceTo(Map<Long, Run> rows) {
        rows.forEach((relation, present) -> {
            Contents earlier = contents.get(relation);
            Run past = Run.merge(present.order(), earlier.arrangements().get(0).runs());
            Run change = Run.merge(present.order(), List.of(present, past.negate()));
            List<Trace> arrangements = earlier.arrangements().stream()
                    .map(trace -> trace.plus(change.sortedBy(trace.order())))
                    .toList();
            Contents later = new Contents(arrangements, earlier.errors());
            contents.put(relation, later);
            lastChanges.put(relation, new Change(Delta.of(change), earlier, later));
        });
    }

    Answer read(PlannedQuery query, List<String> parameters) {
        return Answer.of(
                query.fields(), Read.run(query.plan(), contents, query.parameters(parameters), 0, Supervisor.NONE));
    }

    /** A view that starts on the present rows. One that shares nothing also runs partitioned, and must change alike. */
    final class View {
        private final PlannedQuery query;
        private final Dataflow dataflow;
        private final Subtasks subtasks;
        private Delta sum;
        private long time;

        View(PlannedQuery query, boolean sharesArrangements) {
            Map<Long, List<List<Integer>>> offered = new HashMap<>();
            contents.forEach((relation, rows) -> offered.put(relation, sharesArrangements ? rows.keys() : List.of()));
            this.query = query;
            this.dataflow = new Dataflow(
                    query.plan(), RowOrder.of(query.plan().types(), query.key()), offered, Supervisor.NONE);
            this.sum = dataflow.start(contents, 0);
            this.subtasks = sharesArrangements || recurses(query.plan()) ? null : new Subtasks(query, 3);
            if (subtasks != null) {
                contents.forEach((relation, rows) ->
                        rows.arrangements().get(0).runs().forEach(run -> subtasks.read(relation, time, Delta.of(run))));
                assertSubtasksGive(sum);
            }
        }

        void step() {
            Delta change = dataflow.step(lastChanges, ++time);
            sum = Delta.merge(sum.rows().order(), List.of(sum, change));
            if (subtasks != null) {
                lastChanges.forEach((relation, input) -> subtasks.read(relation, time, input.changes()));
                assertSubtasksGive(change);
            }
        }

        private void assertSubtasksGive(Delta expected) {
            List<Delta> difference = new ArrayList<>(subtasks.advance(time).values());
            difference.add(expected.negate());
            assertThat(Delta.merge(sum.rows().order(), difference).updateCount())
                    .as("updates by which the partitioned view differs")
                    .isZero();
        }

        private static boolean recurses(Plan plan) {
            return plan instanceof Plan.Recursive || plan.inputs().stream().anyMatch(View::recurses);
        }

        Answer answer() {
            assertThat(sum.errors().size()).as("errors in the view").isZero();
            return Answer.of(query.fields(), sum.rows().batches().iterator());
        }
    }
}
