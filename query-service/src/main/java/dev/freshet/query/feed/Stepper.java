package dev.freshet.query.feed;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A meaning's dataflow. It shares no trace, so it needs only its inputs' changes, however far in the past. */
final class Stepper {
    private record Changed(Delta changes) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            throw new IllegalStateException("no arrangement was offered");
        }

        @Override
        public Trace after(List<Integer> key) {
            return before(key);
        }
    }

    private final Dataflow dataflow;
    private final Map<Long, Delta> unchanged = new HashMap<>();

    /** The contents may be left out unless the meaning {@linkplain Meaning#needsState needs state}. */
    Stepper(Meaning meaning, Map<Long, Contents> contents, long time, Supervisor supervisor) {
        Map<Long, Contents> first = new HashMap<>(contents);
        for (Relation relation : meaning.relations()) {
            RowOrder order = RowOrder.of(relation.types(), relation.key());
            unchanged.put(relation.id(), Delta.empty(order));
            first.putIfAbsent(relation.id(), Contents.of(Trace.empty(order)));
        }
        dataflow = new Dataflow(meaning.changing(), meaning.order(), Map.of(), supervisor);
        meaning.refuse(dataflow.start(first, time).errors(), time);
    }

    Delta step(Map<Long, Delta> changes, long time) {
        Map<Long, Input> inputs = new HashMap<>();
        unchanged.forEach((id, nothing) -> inputs.put(id, new Changed(changes.getOrDefault(id, nothing))));
        return dataflow.step(inputs, time);
    }
}
