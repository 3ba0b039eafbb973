package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import java.util.List;

/** What an operator is built with: its inputs, its state, and the arrangements that its relations already have. */
public interface Wiring {
    /** Whether changes will follow the first step, so that state must be kept. */
    boolean maintained();

    Operator compile(Plan input);

    /** The expression with a read's parameters and time in place. */
    Expression bind(Expression expression);

    /** Makes state known, so that it is weighed, and compacted when there is time. */
    void keep(Spine state);

    /** The keys by which a relation is arranged. */
    List<List<Integer>> arrangements(long relation);

    /** Says that an input is looked up in one of its relation's arrangements, in place of being compiled. */
    void share(Plan input, long relation, List<Integer> arrangement);

    /** Says for EXPLAIN how the operator works, where there is a choice. */
    void note(String method);
}
