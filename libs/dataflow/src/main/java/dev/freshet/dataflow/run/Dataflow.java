package dev.freshet.dataflow.run;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps one plan's answer current. It is used from one thread at a time. A step that throws leaves its state half
 * changed, so it then refuses to go on, and its owner starts another.
 *
 * <p>Invariant: the deltas that it has given sum to the plan's answer on its inputs' contents. The errors of that answer
 * are those of the inputs, once each, and those that their rows cause.
 */
public final class Dataflow {
    private enum State {
        NEW,
        READY,
        BROKEN
    }

    private final Circuit circuit;
    private final RowOrder outputOrder;
    private final Set<Long> relations;
    private final List<Spine> spines;
    private final Supervisor supervisor;
    private State state = State.NEW;
    private long touchedRows;

    /**
     * A dataflow that has not started.
     *
     * @param arrangedKeys by relation, the keys of the arrangements that it may probe in place of keeping a copy
     */
    public Dataflow(
            Plan plan, RowOrder outputOrder, Map<Long, List<List<Integer>>> arrangedKeys, Supervisor supervisor) {
        if (outputOrder.types().size() != plan.types().size()) {
            throw new IllegalArgumentException("a plan of " + plan.types() + " for rows of " + outputOrder);
        }
        this.circuit = Circuit.maintained(plan, arrangedKeys);
        this.outputOrder = outputOrder;
        this.relations = Circuit.relations(plan);
        this.spines = circuit.spines();
        this.supervisor = supervisor;
    }

    /** By relation, those of the offered arrangements that it uses. They must be there in every step. */
    public Map<Long, Set<List<Integer>>> sharedArrangements() {
        return circuit.sharedArrangements();
    }

    /** The first step, which gives the whole answer. */
    public Delta start(Map<Long, Contents> contents, long time) {
        return run(State.NEW, new Snapshot(contents).begin(Step.Mode.START, time, relations, supervisor));
    }

    /** How the answer changes at one time, given an input for every relation that the plan reads. */
    public Delta step(Map<Long, ? extends Input> inputs, long time) {
        return run(State.READY, new Changes(inputs).begin(time, relations, supervisor));
    }

    /** The time of the step that it needs even if no input changes until then, or {@link Long#MAX_VALUE}. */
    public long wakeTime() {
        return circuit.wakeTime();
    }

    public Profile profile() {
        return circuit.profile();
    }

    /** Spends idle time on merging its state, which cancels retracted rows. Returns whether there is more to do. */
    public boolean compact(long budgetRows) {
        long remaining = budgetRows;
        for (Spine spine : spines) {
            long before = spine.mergeWork();
            if (spine.compact(remaining)) {
                return true;
            }
            remaining -= spine.mergeWork() - before;
        }
        return false;
    }

    /** Roughly the heap that its own state takes, shared arrangements aside. */
    public long retainedBytes() {
        return spines.stream().mapToLong(spine -> spine.trace().retainedBytes()).sum();
    }

    /** Its work so far: the rows that its operators have read, from each other and from traces, and those merged. */
    public long touchedRows() {
        return touchedRows + spines.stream().mapToLong(Spine::mergeWork).sum();
    }

    private Delta run(State expected, Step step) {
        if (state != expected) {
            throw new IllegalStateException("the dataflow is " + state + " and not " + expected);
        }
        state = State.BROKEN;
        Delta output = new Delta(step.collect(circuit.open(step), outputOrder), step.errors());
        touchedRows += step.touchedRows();
        state = State.READY;
        return output;
    }
}
