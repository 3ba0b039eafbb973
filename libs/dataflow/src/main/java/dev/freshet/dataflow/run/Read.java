package dev.freshet.dataflow.run;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Pulled;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Answers a plan once. */
public final class Read {
    private Read() {}

    /**
     * The answer, in the plan's order if it has one, computed only as far as it is asked for. No batch is empty. Every
     * diff is positive, and a row with diff n stands for n copies of it.
     *
     * <p>This call or the iterator throws a {@link FreshetException} if a relation that is read has an error, or a row
     * that the read reaches causes one.
     *
     */
    public static Iterator<Batch> run(
            Plan plan,
            Map<Long, Contents> contents,
            List<Expression.Literal> parameters,
            long time,
            Supervisor supervisor) {
        Circuit circuit = circuit(plan, contents, parameters, time);
        Step step = new Snapshot(contents).begin(Step.Mode.READ, time, Circuit.relations(plan), supervisor);
        // Opening may sort or aggregate, so it too waits until a batch is asked for.
        return new Pulled<>(Rows.concat(List.of(step).iterator(), circuit::open)::next);
    }

    /** Runs the plan to its end, and gives the work of its operators in place of its answer. */
    public static Profile analyze(
            Plan plan,
            Map<Long, Contents> contents,
            List<Expression.Literal> parameters,
            long time,
            Supervisor supervisor) {
        Circuit circuit = circuit(plan, contents, parameters, time);
        Step step = new Snapshot(contents).begin(Step.Mode.READ, time, Circuit.relations(plan), supervisor);
        step.drain(circuit.open(step), batch -> {});
        step.account();
        return circuit.profile();
    }

    private static Circuit circuit(
            Plan plan, Map<Long, Contents> contents, List<Expression.Literal> parameters, long time) {
        Map<Long, List<List<Integer>>> arrangedKeys = new HashMap<>();
        contents.forEach((relation, rows) -> arrangedKeys.put(relation, rows.keys()));
        return Circuit.oneShot(plan, arrangedKeys, parameters, time);
    }
}
