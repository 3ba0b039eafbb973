package dev.freshet.dataflow.aggregate;

import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;

/** Groups and aggregates. */
public final class Reduce implements Operator {
    private final Operator input;
    private final Reduction reduction;
    private final boolean oneGroup;

    private Reduce(Operator input, Reduction reduction, boolean oneGroup) {
        this.input = input;
        this.reduction = reduction;
        this.oneGroup = oneGroup;
    }

    public static Operator compile(Plan.Reduce reduce, Operator input, Wiring wiring) {
        return new Reduce(
                input, new Reduction(reduce, wiring), reduce.groupColumns().isEmpty());
    }

    @Override
    public Rows open(Step step) {
        Reduction.Pass pass = reduction.begin(step);
        step.drain(input.open(step), pass::add);
        return pass.finish();
    }

    @Override
    public long estimatedRows(Step step) {
        return oneGroup ? 1 : input.estimatedRows(step);
    }
}
