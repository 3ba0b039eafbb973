package dev.freshet.sql.decorrelate;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells the operators that cannot work for many arguments at once in terms of those that can. */
final class Equivalents {
    /** A plan's rows, with more columns if their order needs them. */
    private record Ordered(Plan rows, List<SortKey> keys) {}

    private Equivalents() {}

    static Plan of(Plan.Constant constant) {
        return new Plan.Union(constant.rows().stream()
                .<Plan>map(row -> new Plan.Project(Plans.ONE_ROW, row))
                .toList());
    }

    /** An aggregate of all rows as one of a group, which is missing if there are none, outer joined to one row. */
    static Plan of(Plan.Reduce total) {
        Plan marked = Plans.extend(total.input(), List.of(Expression.TRUE));
        Plan group = new Plan.Reduce(marked, List.of(Plans.width(total.input())), total.aggregates());
        List<Expression> values = new ArrayList<>();
        for (Aggregate aggregate : total.aggregates()) {
            Expression value = Plans.column(group, values.size() + 1);
            values.add(
                    aggregate.function() == AggregateFunction.COUNT
                                    || aggregate.function() == AggregateFunction.REGR_COUNT
                            ? new Expression.Coalesce(List.of(value, Conditions.bigint(0)), Type.BIGINT)
                            : value);
        }
        return new Plan.Project(new Plan.Join(Plans.ONE_ROW, group, JoinKind.LEFT, Expression.TRUE), values);
    }

    static Plan of(Plan.Limit limit) {
        Ordered input = ordered(limit.input());
        Expression offset = orElse(limit.offset(), 0);
        Expression count = orElse(limit.count(), Long.MAX_VALUE);
        long knownOffset = Conditions.integer(offset).orElse(-1);
        long knownCount = Conditions.integer(count).orElse(-1);
        Plan kept = knownOffset >= 0 && knownCount >= 0
                ? new Plan.TopK(input.rows, List.of(), input.keys, knownOffset, knownCount, false)
                : numbered(input, offset, count);
        return Plans.select(
                input.keys.isEmpty() ? kept : new Plan.Sort(kept, input.keys), Plans.range(0, Plans.width(limit)));
    }

    static boolean isTotal(Plan plan) {
        return plan instanceof Plan.Reduce reduce && reduce.groupColumns().isEmpty();
    }

    private static Plan numbered(Ordered input, Expression offset, Expression count) {
        WindowCall rowNumber = new WindowCall.Positional(WindowCall.Function.ROW_NUMBER, List.of(), 0, Frame.DEFAULT);
        Plan numbered = new Plan.Window(input.rows, List.of(), input.keys, List.of(rowNumber));
        Expression number = Plans.column(numbered, Plans.width(input.rows));
        return Plans.filter(
                numbered,
                List.of(
                        Conditions.operator(number, ">", offset),
                        Conditions.operator(Conditions.operator(number, "-", offset), "<=", count)));
    }

    private static Expression orElse(@Nullable Expression value, long absent) {
        Expression otherwise = Conditions.bigint(absent);
        return value == null
                ? otherwise
                : Constants.fold(Typing.coalesce(List.of(Operand.of(value), Operand.of(otherwise))));
    }

    private static Ordered ordered(Plan plan) {
        if (plan instanceof Plan.Sort sort) {
            return new Ordered(sort.input(), sort.keys());
        } else if (plan instanceof Plan.Limit limit) {
            return ordered(of(limit));
        } else if (plan instanceof Plan.Filter filter) {
            Ordered input = ordered(filter.input());
            return new Ordered(filter.withInput(input.rows), input.keys);
        } else if (plan instanceof Plan.Project project) {
            Ordered input = ordered(project.input());
            List<Expression> values = new ArrayList<>(project.expressions());
            List<SortKey> keys = new ArrayList<>();
            for (SortKey key : input.keys) {
                keys.add(key.remap(column -> values.size()));
                values.add(Plans.column(input.rows, key.column()));
            }
            return new Ordered(new Plan.Project(input.rows, values), keys);
        }
        return new Ordered(plan, List.of());
    }
}
