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
        return plan.withInputs(plan.inputs().stream().map(change).toList());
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
