package dev.freshet.sql.decorrelate;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How a row calls a subquery.
 *
 * @param arguments over the row
 * @param guards over the row and never NULL; unless all are true, the answer is not looked at and nothing may fail
 */
record Call(List<Expression> arguments, List<Expression> guards) {
    /** Whether the plan must be kept from working when no row needs it. */
    boolean restrains(Plan plan) {
        return !guards.isEmpty() && Hazards.mayFail(plan);
    }

    /** The arguments, and then whether the row needs an answer. */
    List<Expression> guardedArguments() {
        Expression needed = Expressions.allOf(guards);
        return Plans.concat(
                Plans.map(
                        arguments,
                        value ->
                                !guards.isEmpty() && Hazards.mayFail(value) ? Conditions.onlyIf(needed, value) : value),
                List.of(needed));
    }

    /** The plan, of the {@link #guardedArguments}, in which what can fail gets no rows unless an answer is needed. */
    Plan guard(Plan plan) {
        Expression needed = new Expression.Captured(arguments.size(), Type.BOOLEAN);
        return restrains(plan) ? gate(plan, input -> new Plan.Filter(input, needed)) : plan;
    }

    /** Puts a gate before each operator that can fail. */
    static Plan gate(Plan root, UnaryOperator<Plan> gate) {
        return Plans.rewrite(root, plan -> {
            if (!Hazards.mayFailItself(plan)) {
                return plan;
            }
            return plan instanceof Plan.Constant constant
                    ? gate(Equivalents.of(constant), gate)
                    : Plans.mapInputs(plan, gate);
        });
    }
}
