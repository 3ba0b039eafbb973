package dev.freshet.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.tpch.Warehouse.Step;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.command.Command;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.syntax.Statement;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Freshet's engine on one thread. It is offered no arrangement of a table, so like Flink it holds all that it needs. */
final class FreshetView implements Contender {
    private record Change(Delta changes) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            throw new IllegalStateException("no arrangement was offered");
        }

        @Override
        public Trace after(List<Integer> key) {
            return before(key);
        }
    }

    private final PlannedQuery query;
    private final List<Step> steps;
    private final Map<Long, RowOrder> orders = new HashMap<>();

    FreshetView(Warehouse warehouse, Query query) {
        Statement statement =
                Statements.parse("CREATE MATERIALIZED VIEW v AS " + query.sql).get(0);
        this.query = Planner.planView((Command.CreateView) ((Statement.Change) statement).command(), warehouse);
        steps = warehouse.steps(query);
        for (Table table : warehouse.tables()) {
            orders.put(table.id(), RowOrder.of(Field.types(table.columns()), table.key()));
        }
    }

    @Override
    public String toString() {
        return "Freshet";
    }

    @Override
    public Lap run() {
        View view = new View();
        double seconds = Samples.seconds(() -> steps.forEach(step -> view.step(step.table(), step.rows())));
        return new Lap(
                seconds,
                Answer.of(Field.types(query.fields()), view.output.trace().scan()));
    }

    @Override
    public long retainedBytes() {
        long before = Contender.settledHeap();
        View view = new View();
        // Copies, or columns that the state shares with the stream would not count.
        steps.forEach(step ->
                view.step(step.table(), step.rows().copyRange(0, step.rows().size())));
        try {
            return Contender.liveHeap() - before;
        } finally {
            Reference.reachabilityFence(view);
        }
    }

    private final class View {
        private final Map<Long, Change> inputs = new HashMap<>();
        private final Dataflow dataflow;
        private final Spine output;
        private long time;

        View() {
            Map<Long, Contents> empty = new HashMap<>();
            Map<Long, List<List<Integer>>> offered = new HashMap<>();
            orders.forEach((id, order) -> {
                empty.put(id, Contents.of(Trace.empty(order)));
                offered.put(id, List.of());
                inputs.put(id, new Change(Delta.empty(order)));
            });
            dataflow = new Dataflow(
                    query.plan(), RowOrder.of(query.plan().types(), query.key()), offered, Supervisor.NONE);
            output = new Spine(Trace.of(dataflow.start(empty, time).rows()));
        }

        void step(Table table, Batch rows) {
            RunBuilder sorted = new RunBuilder(requireNonNull(orders.get(table.id())));
            sorted.add(rows);
            Change nothing = requireNonNull(inputs.put(table.id(), new Change(Delta.of(sorted.build()))));
            output.add(dataflow.step(inputs, ++time).rows());
            inputs.put(table.id(), nothing);
        }
    }
}
