package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.bind.BoundQuery;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Rough sizes, from no more than the relations' row counts and keys. They choose plans and never change answers. */
final class Estimates {
    private static final double UNKNOWN_ROWS = 1_000;
    private static final double EQUALITY_SHARE = 0.05;
    private static final double OTHER_SHARE = 0.33;
    private static final double GROUPS_PER_ROW = 0.1;

    private final BoundQuery query;

    Estimates(BoundQuery query) {
        this.query = query;
    }

    double rows(Plan plan) {
        if (plan instanceof Plan.Get get) {
            long rows = query.table(get).estimatedRows();
            return rows > 0 ? (double) rows : UNKNOWN_ROWS;
        }
        if (plan instanceof Plan.Reduce reduce) {
            return reduce.groupColumns().isEmpty() ? 1 : Math.max(1, rows(reduce.input()) * GROUPS_PER_ROW);
        }
        double rows = 1;
        for (Plan input : plan.inputs()) {
            rows *= rows(input);
        }
        if (plan instanceof Plan.Filter filter) {
            for (Expression condition : Expressions.conjuncts(filter.condition())) {
                rows *= share(condition, column -> keyValues(filter.input(), column));
            }
        }
        return Math.max(1, rows);
    }

    /** The share of rows that pass a condition, given {@link #keyValues} for each column. */
    static double share(Expression condition, IntToDoubleFunction keyValues) {
        Comparison equality = Comparison.equality(condition).orElse(null);
        if (equality == null) {
            return OTHER_SHARE;
        }
        double values = IntStream.of(equality.leftColumn(), equality.rightColumn())
                .filter(column -> column >= 0)
                .mapToDouble(keyValues)
                .max()
                .orElse(0);
        return values > 0 ? 1 / values : EQUALITY_SHARE;
    }

    /** How many values a column had before any filter, if it is part of a key; else 0. */
    double keyValues(Plan plan, int column) {
        if (plan instanceof Plan.Get get) {
            List<Integer> key = query.table(get).key();
            return key.contains(column) ? Math.pow(rows(get), 1.0 / key.size()) : 0;
        }
        if (plan instanceof Plan.Reduce reduce) {
            int keyColumns = reduce.groupColumns().size();
            return column < keyColumns ? Math.pow(rows(reduce), 1.0 / keyColumns) : 0;
        }
        if (plan instanceof Plan.Project project) {
            return project.expressions().get(column) instanceof Expression.ColumnRef source
                    ? keyValues(project.input(), source.index())
                    : 0;
        }
        if (plan instanceof Plan.Join join) {
            int width = join.left().types().size();
            return column < width ? keyValues(join.left(), column) : keyValues(join.right(), column - width);
        }
        return plan instanceof Plan.Unary unary ? keyValues(unary.input(), column) : 0;
    }
}
