package dev.freshet.dataflow.join;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * A join's condition, split by what it reads. An outer join cannot filter a side that it preserves, but a row that fails
 * a test of that row alone has no partner, and no pair need be tried to know it.
 *
 * @param onLeft over the left row, and unable to fail; likewise {@code onRight}
 * @param onPairs the other conjuncts
 */
record JoinCondition(Expression onLeft, Expression onRight, List<Expression> onPairs) {
    static JoinCondition of(Plan.Join join, Wiring wiring) {
        int leftWidth = join.left().types().size();
        List<Expression> onLeft = new ArrayList<>();
        List<Expression> onRight = new ArrayList<>();
        List<Expression> onPairs = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(wiring.bind(join.condition()))) {
            boolean safe = !mayFail(conjunct, join);
            if (safe && readsOnly(conjunct, leftWidth, true)) {
                onLeft.add(conjunct);
            } else if (safe && readsOnly(conjunct, leftWidth, false)) {
                onRight.add(within(conjunct, leftWidth, false));
            } else {
                onPairs.add(conjunct);
            }
        }
        return new JoinCondition(Expressions.allOf(onLeft), Expressions.allOf(onRight), onPairs);
    }

    static boolean mayFail(Expression condition, Plan.Join join) {
        return new Chain(join, List.of(new Plan.Filter(join, condition))).mayFail();
    }

    static boolean readsOnly(Expression overPair, int leftWidth, boolean left) {
        return Expressions.columns(overPair).stream().allMatch(column -> (column < leftWidth) == left);
    }

    /** An expression that reads only one side, with its columns counted within that side. */
    static Expression within(Expression overPair, int leftWidth, boolean left) {
        return left ? overPair : Expressions.remapColumns(overPair, column -> column - leftWidth);
    }
}
