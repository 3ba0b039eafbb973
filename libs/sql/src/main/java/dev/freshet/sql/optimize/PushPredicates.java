package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Moves each condition down to the lowest operator that has all its columns. */
final class PushPredicates {
    /** A condition takes in the expressions that it passes, and could double at each of them. */
    private static final int MAX_SUBSTITUTED_PARTS = 64;

    private PushPredicates() {}

    static Plan rewrite(Plan plan) {
        return push(plan, List.of());
    }

    private static Plan push(Plan plan, List<Expression> conditions) {
        if (plan instanceof Plan.Filter filter) {
            // The inner conditions stay first, because they may guard the outer ones from a division by zero.
            List<Expression> all = new ArrayList<>(Expressions.conjuncts(filter.condition()));
            all.addAll(conditions);
            return push(filter.input(), all);
        }
        if (plan instanceof Plan.Join join) {
            return pushIntoJoin(join, conditions);
        }
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression condition : conditions) {
            overInput(plan, condition).ifPresentOrElse(below::add, () -> above.add(condition));
        }
        return Plans.filter(Plans.mapInputs(plan, input -> push(input, below)), above);
    }

    /** The condition in terms of the operator's input, if it may be tested there instead. */
    private static Optional<Expression> overInput(Plan plan, Expression condition) {
        if (plan instanceof Plan.Project project) {
            List<Expression> values = project.expressions();
            Expression substituted = Expressions.substituteColumns(condition, values);
            boolean grows = Expressions.columns(condition).stream()
                    .anyMatch(
                            column -> !Expressions.children(values.get(column)).isEmpty());
            return grows && isLarge(substituted) ? Optional.empty() : Optional.of(substituted);
        }
        // With no group columns there is a row even for no input, so no condition at all may go below.
        if (plan instanceof Plan.Reduce reduce
                && !reduce.groupColumns().isEmpty()
                && Expressions.columns(condition).length()
                        <= reduce.groupColumns().size()) {
            return Optional.of(Expressions.remapColumns(condition, reduce.groupColumns()::get));
        }
        return plan instanceof Plan.Sort ? Optional.of(condition) : Optional.empty();
    }

    private static boolean isLarge(Expression expression) {
        AtomicInteger parts = new AtomicInteger();
        return Expressions.anyMatch(expression, part -> parts.incrementAndGet() > MAX_SUBSTITUTED_PARTS);
    }

    private static Plan pushIntoJoin(Plan.Join join, List<Expression> conditions) {
        int width = join.left().types().size();
        List<Expression> left = new ArrayList<>();
        List<Expression> right = new ArrayList<>();
        List<Expression> both = new ArrayList<>();
        for (Expression condition : conditions) {
            BitSet columns = Expressions.columns(condition);
            if (columns.length() <= width) {
                left.add(condition);
            } else if (columns.nextSetBit(0) >= width) {
                right.add(Plans.shift(condition, -width));
            } else {
                both.add(condition);
            }
        }
        return Plans.filter(
                new Plan.Join(push(join.left(), left), push(join.right(), right), join.leftKeys(), join.rightKeys()),
                both);
    }
}
