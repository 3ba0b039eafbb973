package dev.freshet.query.view;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Input;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.query.replica.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The times, up to a limit, at which a view must step, each with the state of every input. */
final class Moments {
    record Moment(long time, Map<Long, Input> inputs) {
        long updateCount() {
            return inputs.values().stream()
                    .mapToLong(input -> input.changes().updateCount())
                    .sum();
        }
    }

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

    private final Map<Long, Contents> current;
    private final NavigableMap<Long, Map<Long, Version>> changes = new TreeMap<>();
    private final long through;

    /** Interleaves by time the {@code versions} that each relation went through after it had {@code contents}. */
    Moments(Map<Long, Contents> contents, Map<Long, List<Version>> versions, long through) {
        this.current = new HashMap<>(contents);
        this.through = through;
        versions.forEach((id, history) -> history.forEach(version ->
                changes.computeIfAbsent(version.time(), time -> new HashMap<>()).put(id, version)));
    }

    boolean isOver(long wakeTime) {
        return changes.isEmpty() && wakeTime > through;
    }

    /** The next change of an input, or the wake time if that comes first. */
    Moment next(long wakeTime) {
        long time = changes.isEmpty() ? wakeTime : Math.min(wakeTime, changes.firstKey());
        Map<Long, Version> changed = Objects.requireNonNullElse(changes.remove(time), Map.of());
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
        return new Moment(time, inputs);
    }
}
