package dev.freshet.dataflow.run;

import dev.freshet.dataflow.operator.Relations;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.trace.Trace;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Relations in any step after the first. */
record Changes(Map<Long, ? extends Input> inputs) implements Relations {
    /** A step that already has the changes to the errors of the relations that are read. */
    Step begin(long time, Collection<Long> relations, Supervisor supervisor) {
        Step step = new Step(Step.Mode.CHANGE, time, this, supervisor);
        for (long relation : relations) {
            of(relation).changes().errors().batches().forEach(step::fail);
        }
        return step;
    }

    @Override
    public Trace changes(long relation) {
        return Trace.of(of(relation).changes().rows());
    }

    @Override
    public Trace before(long relation, List<Integer> key) {
        return of(relation).before(key);
    }

    @Override
    public Trace after(long relation, List<Integer> key) {
        return of(relation).after(key);
    }

    private Input of(long relation) {
        Input found = inputs.get(relation);
        if (found == null) {
            throw new IllegalArgumentException("no input for relation " + relation);
        }
        return found;
    }
}
