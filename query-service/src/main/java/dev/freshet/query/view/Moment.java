package dev.freshet.query.view;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.query.replica.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every input of a view, at a time at which at least one of them changed. */
record Moment(long time, Map<Long, Input> inputs) {
    private record Transition(Contents from, Delta changes, Contents to) implements Input {
        @Override
        public Trace before(List<Integer> key) {
            return from.arrangedBy(key);
        }

        @Override
        public Trace after(List<Integer> key) {
            return to.arrangedBy(key);
        }
    }

    /** Interleaves by time the {@code versions} that each relation went through after it had {@code contents}. */
    static List<Moment> sequence(Map<Long, Contents> contents, Map<Long, List<Version>> versions) {
        SortedMap<Long, Map<Long, Version>> byTime = new TreeMap<>();
        versions.forEach((id, history) -> history.forEach(version ->
                byTime.computeIfAbsent(version.time(), time -> new HashMap<>()).put(id, version)));

        Map<Long, Contents> current = new HashMap<>(contents);
        List<Moment> moments = new ArrayList<>();
        byTime.forEach((time, changed) -> {
            Map<Long, Input> inputs = new HashMap<>();
            for (Map.Entry<Long, Contents> relation : current.entrySet()) {
                Contents from = relation.getValue();
                Version version = changed.get(relation.getKey());
                Transition transition = version == null
                        ? new Transition(
                                from, Delta.empty(from.arrangements().get(0).order()), from)
                        : new Transition(from, version.change(), version.contents());
                inputs.put(relation.getKey(), transition);
                relation.setValue(transition.to());
            }
            moments.add(new Moment(time, inputs));
        });
        return moments;
    }
}
