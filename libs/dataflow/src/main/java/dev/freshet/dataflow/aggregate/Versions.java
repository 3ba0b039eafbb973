package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;

/** Sorted rows that, until a step ends, can also be read as they were before it. */
final class Versions {
    private final RowOrder order;
    private final Spine spine;
    private Trace before;
    private RunBuilder changes;

    Versions(RowOrder order, Wiring wiring) {
        this.order = order;
        this.before = Trace.empty(order);
        this.spine = new Spine(before);
        this.changes = new RunBuilder(order);
        if (wiring.maintained()) {
            wiring.keep(spine);
        }
    }

    void begin(Step step) {
        before = spine.trace();
        changes = step.newRun(order);
    }

    void stage(Batch rows) {
        changes.add(rows);
    }

    /** Applies what was staged, and returns it. */
    Run commit() {
        Run change = changes.build();
        spine.add(change);
        changes = new RunBuilder(order);
        return change;
    }

    Trace now() {
        return spine.trace();
    }

    /** The version that the results of some keys come from: the old one if they are retracted. */
    Trace of(Batch keys) {
        return keys.diff(0) < 0 ? before : now();
    }

    void end() {
        before = Trace.empty(order);
    }
}
