package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Moves each condition down to the lowest operator that has all its columns, or as far as it can safely go. */
final class PushPredicates {
    private PushPredicates() {}

    static Plan rewrite(Plan plan) {
        return push(plan, List.of());
    }

    private static Plan push(Plan plan, List<Expression> conditions) {
        if (plan instanceof Plan.Filter filter) {
            return push(filter.input(), Plans.concat(Expressions.conjuncts(filter.condition()), conditions));
        } else if (plan instanceof Plan.Join join) {
            return pushIntoJoin(join, conditions);
        } else if (plan instanceof Plan.Let let) {
            return new Plan.Let(let.id(), rewrite(let.value()), push(let.body(), conditions));
        } else if (plan instanceof Plan.Apply apply) {
            List<Expression> above = new ArrayList<>(conditions);
            Plan left = push(apply.left(), take(above, apply.left(), 0));
            return Plans.filter(apply.withInputs(List.of(left, rewrite(apply.right()))), above);
        }
        // What can fail must meet no more rows below: neither the operator nor a condition left above may drop any.
        boolean meetsSameRows =
                (plan instanceof Plan.Project || plan instanceof Plan.Sort || plan instanceof Plan.Union)
                        && conditions.stream()
                                .allMatch(
                                        condition -> overInput(plan, condition).isPresent());
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression condition : conditions) {
            overInput(plan, condition)
                    .filter(moved -> meetsSameRows
                            || !Hazards.mayFail(condition)
                            || isKeyWithin(plan.inputs().get(0), moved))
                    .ifPresentOrElse(moved -> below.addAll(Expressions.conjuncts(moved)), () -> above.add(condition));
        }
        return Plans.filter(Plans.mapInputs(plan, input -> push(input, below)), above);
    }

    /** The condition in terms of the operator's inputs, if testing it there gives the same rows. */
    private static Optional<Expression> overInput(Plan plan, Expression condition) {
        if (Conditions.has(condition, Expression.Subquery.class)) {
            return Optional.empty();
        } else if (plan instanceof Plan.Project project) {
            return Conditions.inline(condition, project.expressions());
        } else if (plan instanceof Plan.Union) {
            return Optional.of(condition);
        }
        // With no group columns there is a row even for no input, so no condition at all may go below.
        if (!(plan instanceof Plan.Unary unary)
                || plan instanceof Plan.Limit
                || (plan instanceof Plan.Reduce reduce && reduce.groupColumns().isEmpty())) {
            return Optional.empty();
        }
        List<Integer> sources = Expressions.columns(condition).stream()
                .mapToObj(column -> Plans.sourceColumn(unary, column))
                .toList();
        boolean keepsGroupsWhole = Plans.groupColumns(plan)
                .map(groups -> groups.containsAll(sources) && ignoresSpelling(condition))
                .orElse(true);
        return keepsGroupsWhole && !sources.contains(-1)
                ? Optional.of(Expressions.remapColumns(condition, column -> Plans.sourceColumn(unary, column)))
                : Optional.empty();
    }

    /** Whether it gives one answer for equal values, such as 1.0 and 1.00. */
    private static boolean ignoresSpelling(Expression expression) {
        if (expression instanceof Expression.ColumnRef column) {
            return Conditions.hasOneSpelling(column.type());
        }
        boolean compares = expression instanceof Expression.In
                || expression instanceof Expression.IsNull
                || Comparison.of(expression).isPresent();
        return Expressions.children(expression).stream()
                .allMatch(child -> (compares && Expressions.withoutRelabeling(child) instanceof Expression.ColumnRef)
                        || ignoresSpelling(child));
    }

    private static Plan pushIntoJoin(Plan.Join join, List<Expression> conditions) {
        JoinKind kind = join.kind();
        int width = Plans.width(join.left());
        List<Expression> on = new ArrayList<>(Expressions.conjuncts(join.condition()));
        List<Expression> above = new ArrayList<>(conditions);
        if (kind == JoinKind.INNER) {
            above.addAll(0, on);
            on.clear();
        }
        List<Expression> left = new ArrayList<>(kind == JoinKind.SEMI ? take(on, join.left(), 0) : List.of());
        List<Expression> right = List.of();
        if (kind != JoinKind.FULL) {
            left.addAll(take(above, join.left(), 0));
            right = take(kind == JoinKind.INNER ? above : on, join.right(), width);
        }
        return Plans.filter(Plans.join(push(join.left(), left), push(join.right(), right), kind, on), above);
    }

    /** Removes the conditions that a side whose columns start at {@code first} can test, and adds what the others imply. */
    private static List<Expression> take(List<Expression> conditions, Plan side, int first) {
        int end = first + Plans.width(side);
        List<Expression> taken = new ArrayList<>();
        for (Iterator<Expression> each = conditions.iterator(); each.hasNext(); ) {
            Expression condition = each.next();
            if (Conditions.readsOnly(condition, first, end)
                    && (!Hazards.mayFail(condition) || isKeyWithin(side, Plans.shift(condition, -first)))) {
                taken.add(condition);
                each.remove();
            } else if (condition instanceof Expression.Or or) {
                implied(or, first, end).ifPresent(taken::add);
            }
        }
        return Plans.map(taken, condition -> Plans.shift(condition, -first));
    }

    /** From {@code (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)} follows {@code a.x = 1 OR a.x = 3}. */
    private static Optional<Expression> implied(Expression.Or or, int first, int end) {
        List<Expression> arms = Plans.map(
                or.operands(),
                arm -> Expressions.allOf(Expressions.conjuncts(arm).stream()
                        .filter(part -> Conditions.readsOnly(part, first, end)
                                && !Hazards.mayFail(part)
                                && !Conditions.has(part, Expression.Now.class))
                        .toList()));
        return arms.contains(Expression.TRUE) ? Optional.empty() : Optional.of(new Expression.Or(arms));
    }

    /** Whether the condition equates the two sides of an inner join in the plan, which without it may be a product. */
    private static boolean isKeyWithin(Plan plan, Expression condition) {
        Comparison equality = Comparison.match(condition).orElse(null);
        if (equality == null || Conditions.has(condition, Expression.Subquery.class)) {
            return false;
        } else if (plan instanceof Plan.Filter || plan instanceof Plan.Let) {
            return isKeyWithin(
                    plan instanceof Plan.Let let ? let.body() : plan.inputs().get(0), condition);
        } else if (plan instanceof Plan.Join || plan instanceof Plan.Apply) {
            int width = Plans.width(plan.inputs().get(0));
            if (Conditions.readsOnly(condition, 0, width)) {
                return isKeyWithin(plan.inputs().get(0), condition);
            }
            return plan instanceof Plan.Join join
                    && join.kind() == JoinKind.INNER
                    && (Conditions.readsOnly(condition, width, Integer.MAX_VALUE)
                            ? isKeyWithin(join.right(), Plans.shift(condition, -width))
                            : !Expressions.columns(equality.right()).isEmpty());
        }
        return overInput(plan, condition)
                .filter(moved -> isKeyWithin(plan.inputs().get(0), moved))
                .isPresent();
    }
}
