package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One subtask's dataflow for one fragment. It is offered no arrangement, so its joins are linear. */
final class FragmentFlow {
    private record Arrival(Delta changes) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            throw new IllegalStateException("a fragment shares no arrangement");
        }

        @Override
        public Trace after(List<Integer> key) {
            return before(key);
        }
    }

    private final Fragment fragment;
    private final Sender sender;
    private final Dataflow dataflow;
    private final Map<Long, Run> noRows = new HashMap<>();
    private long toldWakeTime = Long.MAX_VALUE;

    FragmentFlow(PartitionedPlan plan, Fragment fragment, Sender sender, Supervisor supervisor) {
        this.fragment = fragment;
        this.sender = sender;
        List<Integer> key =
                plan.channels().get(fragment.exchanges().get(0).channel()).key();
        this.dataflow =
                new Dataflow(fragment.plan(), RowOrder.of(fragment.plan().types(), key), Map.of(), supervisor);
        findInputs(fragment.plan());
    }

    Set<Long> inputs() {
        return noRows.keySet();
    }

    Dataflow dataflow() {
        return dataflow;
    }

    /** An input that is left out has no rows. */
    void start(Map<Long, Run> rows, long time) {
        Map<Long, Contents> contents = new HashMap<>();
        noRows.forEach((input, none) -> contents.put(input, Contents.of(Trace.of(rows.getOrDefault(input, none)))));
        send(dataflow.start(contents, time), time);
    }

    void step(Map<Long, Run> changes, long time) {
        Map<Long, Input> inputs = new HashMap<>();
        noRows.forEach((input, none) -> inputs.put(input, new Arrival(Delta.of(changes.getOrDefault(input, none)))));
        send(dataflow.step(inputs, time), time);
    }

    private void send(Delta output, long time) {
        fragment.exchanges().forEach(exchange -> sender.send(exchange, time, output.rows()));
        sender.sendErrors(time, output.errors());
        sender.sendWakeTime(time, toldWakeTime, dataflow.wakeTime());
        toldWakeTime = dataflow.wakeTime();
    }

    private void findInputs(Plan plan) {
        if (plan instanceof Plan.Get get) {
            noRows.put(get.relation(), Run.empty(RowOrder.of(get.types(), List.of())));
        }
        plan.inputs().forEach(this::findInputs);
    }
}
