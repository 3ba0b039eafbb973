package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds and rebuilds plans. */
final class Plans {
    private Plans() {}

    /** The same operator over other inputs, which must have the columns of those they replace. */
    static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
        if (plan instanceof Plan.Filter filter) {
            return new Plan.Filter(change.apply(filter.input()), filter.condition());
        } else if (plan instanceof Plan.Project project) {
            return new Plan.Project(change.apply(project.input()), project.expressions());
        } else if (plan instanceof Plan.Join join) {
            return new Plan.Join(
                    change.apply(join.left()), change.apply(join.right()), join.leftKeys(), join.rightKeys());
        } else if (plan instanceof Plan.Reduce reduce) {
            return new Plan.Reduce(change.apply(reduce.input()), reduce.groupColumns(), reduce.aggregates());
        } else if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(change.apply(sort.input()), sort.keys());
        } else if (plan instanceof Plan.Limit limit) {
            return new Plan.Limit(change.apply(limit.input()), limit.count(), limit.offset());
        }
        return plan;
    }

    /** Applies {@code change} to every operator, inputs first. */
    static Plan rewrite(Plan plan, UnaryOperator<Plan> change) {
        return change.apply(mapInputs(plan, input -> rewrite(input, change)));
    }

    /** The rows that pass all the conditions. */
    static Plan filter(Plan input, List<Expression> conditions) {
        return conditions.isEmpty()
                ? input
                : new Plan.Filter(
                        input, Expressions.allOf(conditions.stream().distinct().toList()));
    }

    /** A projection, unless it would change nothing. */
    static Plan project(Plan input, List<Expression> expressions) {
        return expressions.equals(columns(input)) ? input : new Plan.Project(input, expressions);
    }

    static Plan select(Plan input, List<Integer> columns) {
        return project(input, columns.stream().map(columns(input)::get).toList());
    }

    /** A reference to each of a plan's columns. */
    static List<Expression> columns(Plan plan) {
        List<Type> types = plan.types();
        return IntStream.range(0, types.size())
                .<Expression>mapToObj(index -> new ColumnRef(index, types.get(index)))
                .toList();
    }

    static boolean onlyPicksColumns(Plan.Project project) {
        return project.expressions().stream().allMatch(ColumnRef.class::isInstance);
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    static Expression shift(Expression expression, int offset) {
        return Expressions.remapColumns(expression, index -> index + offset);
    }
}
