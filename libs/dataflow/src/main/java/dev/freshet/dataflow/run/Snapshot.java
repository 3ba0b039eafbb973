package dev.freshet.dataflow.run;

import dev.freshet.dataflow.operator.Relations;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.trace.Trace;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Relations in a first or only step, when they go from empty to their whole contents. */
record Snapshot(Map<Long, Contents> contents) implements Relations {
    /** A step that already has the errors of the relations that are read. */
    Step begin(Step.Mode mode, long time, Collection<Long> relations, Supervisor supervisor) {
        Step step = new Step(mode, time, this, supervisor);
        for (long relation : relations) {
            of(relation).errors().batches().forEach(step::fail);
        }
        return step;
    }

    @Override
    public Trace changes(long relation) {
        return of(relation).arrangements().get(0);
    }

    @Override
    public Trace before(long relation, List<Integer> key) {
        return Trace.empty(after(relation, key).order());
    }

    @Override
    public Trace after(long relation, List<Integer> key) {
        return of(relation).arrangedBy(key);
    }

    private Contents of(long relation) {
        Contents found = contents.get(relation);
        if (found == null) {
            throw new IllegalArgumentException("no contents for relation " + relation);
        }
        return found;
    }
}
