package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Finds and replaces a plan's uses of its arguments. The plan's own subqueries must be gone. */
final class Captures {
    private Captures() {}

    static boolean in(Plan plan) {
        return Plans.anyMatch(plan, operator -> Plans.uses(operator, Expression.Captured.class));
    }

    static boolean in(Expression expression) {
        return Conditions.has(expression, Expression.Captured.class);
    }

    /** The arguments that are used, by index. */
    static NavigableMap<Integer, Expression> of(Plan plan) {
        NavigableMap<Integer, Expression> used = new TreeMap<>();
        plan.inputs().forEach(input -> used.putAll(of(input)));
        Plans.expressions(plan)
                .forEach(expression -> Expressions.walk(expression, part -> {
                    if (part instanceof Expression.Captured captured) {
                        used.put(captured.index(), captured);
                    }
                }));
        return used;
    }

    /** The expression over a row that has {@code offset} columns before its own, from which the arguments come. */
    static Expression resolve(Expression expression, int offset, IntFunction<Expression> arguments) {
        return Expressions.rewrite(
                Plans.shift(expression, offset),
                part -> part instanceof Expression.Captured captured ? arguments.apply(captured.index()) : part);
    }

    /** The operator over an input that has {@code keys} more columns first. It shows them, and never mixes their values. */
    static Plan perKey(Plan.Unary plan, Plan input, int keys) {
        Plan moved = Plans.remap(plan, input, column -> column + keys);
        List<Integer> groups =
                Plans.concat(Plans.range(0, keys), Plans.groupColumns(moved).orElse(List.of()));
        if (moved instanceof Plan.Reduce reduce) {
            return new Plan.Reduce(input, groups, reduce.aggregates());
        } else if (moved instanceof Plan.TopK top) {
            return new Plan.TopK(input, groups, top.order(), top.offset(), top.count(), top.withTies());
        } else if (moved instanceof Plan.Window window) {
            return new Plan.Window(input, groups, window.order(), window.calls());
        } else if (moved instanceof Plan.Project project) {
            return new Plan.Project(input, Plans.concat(Plans.columns(input).subList(0, keys), project.expressions()));
        }
        return moved;
    }
}
