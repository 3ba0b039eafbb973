package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Plan;

/** A side that keeps no state, since its rows can be found in arrangements that its relations already have. */
final class SharedSide extends JoinSide {
    private final SharedIndex index;
    private final boolean mayFail;

    /** @param input keeps no state either, so it may be opened any number of times in a step */
    SharedSide(Operator input, Role role, SharedIndex index) {
        super(input, role);
        this.index = index;
        this.mayFail = mayFail(role.plan());
    }

    /** Whether one lookup finds its rows, and not a series of them. */
    boolean isStored() {
        return index instanceof StoredIndex;
    }

    @Override
    Moment advance(Step step) {
        KeyedRows before = keys().tested(index.rows(step.relations()::before, step), step);
        KeyedRows after = keys().tested(index.rows(step.relations()::after, step), step);
        if (step.mode() == Step.Mode.CHANGE) {
            Run changes = collect(step);
            return new Moment(() -> Rows.of(changes), before, after);
        }
        if (mayFail && step.mode() == Step.Mode.START) {
            // A failing row's later retraction will retract its error, so the error must be counted now, and only now.
            step.drain(input.open(step), batch -> {});
        }
        return new Moment(() -> input.open(step.inner(step.mode(), step.relations())), before, after);
    }

    private static boolean mayFail(Plan plan) {
        Chain chain = Chain.of(plan);
        return chain.mayFail()
                || (chain.source() instanceof Plan.Join join
                        && (JoinCondition.mayFail(join.condition(), join)
                                || mayFail(join.left())
                                || mayFail(join.right())));
    }
}
