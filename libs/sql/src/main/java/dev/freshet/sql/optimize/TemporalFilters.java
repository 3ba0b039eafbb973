package dev.freshet.sql.optimize;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.temporal.Clockwork;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Turns a view's conditions on {@code now()} into filters that know when each row enters and leaves. */
final class TemporalFilters {
    /** Each OR splits the rows in two, and repeats the negation of one arm. */
    private static final int MAX_COMPARISONS = 12;

    private static final int DAYS_PER_MONTH = 30;

    private final IntSupplier ids;

    private TemporalFilters(IntSupplier ids) {
        this.ids = ids;
    }

    static Plan rewrite(Plan root) {
        return usesTime(root) ? Plans.rewrite(root, new TemporalFilters(Plans.unusedIds(root))::rewriteOperator) : root;
    }

    /** Runs after pruning, so that a column which only named the time for a condition does no harm. */
    static Plan refuseOtherUses(Plan plan) {
        if (usesTime(plan)) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            "this use of now() is not supported in a view: it can only be compared with a value of the row, in a condition that filters rows")
                    .withHint(
                            "Write a condition such as placed > now() - interval '1 hour', or use now() in the query that reads the view. current_date and current_timestamp count as now().");
        }
        return plan;
    }

    private static boolean usesTime(Plan root) {
        return Plans.anyMatch(root, plan -> Plans.uses(plan, Expression.Now.class));
    }

    private Plan rewriteOperator(Plan plan) {
        if (plan instanceof Plan.Filter filter && isTimed(filter.condition())) {
            return restrict(filter.input(), filter.condition());
        } else if (plan instanceof Plan.Join join && join.kind() != JoinKind.FULL && isTimed(join.condition())) {
            int width = Plans.width(join.left());
            Map<Boolean, List<Expression>> onRight = Expressions.conjuncts(join.condition()).stream()
                    .collect(Collectors.partitioningBy(condition ->
                            isTimed(condition) && Conditions.readsOnly(condition, width, Integer.MAX_VALUE)));
            Expression right = Plans.shift(Expressions.allOf(onRight.getOrDefault(true, List.of())), -width);
            return Plans.join(
                    join.left(), restrict(join.right(), right), join.kind(), onRight.getOrDefault(false, List.of()));
        }
        return plan;
    }

    /** The rows for which the condition is true at each time. What cannot be followed stays a filter. */
    private Plan restrict(Plan input, Expression condition) {
        List<Expression> conditions = Expressions.conjuncts(condition);
        Plan rows = Plans.filter(
                input, conditions.stream().filter(each -> !isTimed(each)).toList());
        for (Expression each : conditions) {
            if (isTimed(each)) {
                rows = each instanceof Expression.Or or && comparisons(or) <= MAX_COMPARISONS
                        ? either(rows, or.operands())
                        : compare(rows, each);
            }
        }
        return rows;
    }

    private Plan compare(Plan rows, Expression condition) {
        Comparison test = clockFirst(condition).orElse(null);
        if (test == null) {
            return new Plan.Filter(rows, condition);
        }
        BiFunction<Plan, String, Plan> filter =
                (input, symbol) -> new Plan.Temporal(input, test.left(), symbol, test.right());
        return switch (test.symbol()) {
            case "=" -> filter.apply(filter.apply(rows, ">="), "<=");
            case "<>" -> split(rows, shared -> filter.apply(shared, "<"), shared -> filter.apply(shared, ">"));
            default -> filter.apply(rows, test.symbol());
        };
    }

    /** The rows that pass one arm, and of the others those that pass the rest. */
    private Plan either(Plan rows, List<Expression> arms) {
        List<Expression> plain = arms.stream().filter(arm -> !isTimed(arm)).toList();
        List<Expression> timed = arms.stream().filter(TemporalFilters::isTimed).toList();
        Expression first = plain.isEmpty() ? timed.get(0) : Conditions.anyOf(plain);
        Expression rest = Conditions.anyOf(plain.isEmpty() ? timed.subList(1, timed.size()) : timed);
        return arms.size() == 1
                ? restrict(rows, first)
                : split(
                        rows,
                        shared -> restrict(shared, first),
                        shared -> restrict(restrict(shared, isNotTrue(first)), rest));
    }

    private Plan split(Plan rows, UnaryOperator<Plan> some, UnaryOperator<Plan> others) {
        Plan.Ref shared = new Plan.Ref(ids.getAsInt(), rows.types());
        return new Plan.Let(shared.id(), rows, new Plan.Union(List.of(some.apply(shared), others.apply(shared))));
    }

    private static Expression isNotTrue(Expression condition) {
        if (!isTimed(condition)) {
            return Conditions.isNotTrue(condition);
        } else if (condition instanceof Expression.And and) {
            return new Expression.Or(Plans.map(and.operands(), TemporalFilters::isNotTrue));
        } else if (condition instanceof Expression.Or or) {
            return new Expression.And(Plans.map(or.operands(), TemporalFilters::isNotTrue));
        }
        return clockFirst(condition)
                .<Expression>map(test -> new Expression.Or(List.of(
                        new Expression.IsNull(test.right()), test.negated().condition())))
                .orElseGet(() -> Conditions.isNotTrue(condition));
    }

    /** The condition as a comparison of a clock that can be followed with a value of the row. */
    private static Optional<Comparison> clockFirst(Expression condition) {
        return Comparison.of(condition)
                .map(test -> isTimed(test.left()) ? test : test.mirrored())
                .filter(test -> !isTimed(test.right()))
                .map(TemporalFilters::withoutDifference)
                .filter(test -> Clockwork.follows(test.left()));
    }

    /** Turns {@code now() - placed < span} into {@code now() - span < placed}, and likewise {@code due - now()}. */
    private static Comparison withoutDifference(Comparison test) {
        if (!(test.left() instanceof Expression.Call difference)
                || !difference.name().equals("-")
                || difference.arguments().size() != 2
                || !(test.right() instanceof Expression.Literal span)
                || span.text() == null) {
            return test;
        }
        Expression from = difference.arguments().get(0);
        Expression taken = difference.arguments().get(1);
        boolean ofMoments = from.type().kind() == taken.type().kind()
                && EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
                        .contains(from.type().kind());
        if (!ofMoments || (isTimed(from) && isTimed(taken))) {
            return test;
        }
        return isTimed(from)
                ? new Comparison(test.symbol(), Conditions.operator(from, "-", withoutMonths(span)), taken)
                : new Comparison(test.mirrored().symbol(), Conditions.operator(taken, "+", withoutMonths(span)), from);
    }

    /** Intervals compare as if a month were 30 days, though one that is added follows the calendar. */
    private static Expression withoutMonths(Expression.Literal span) {
        if (span.type().kind() != Kind.INTERVAL) {
            return span;
        }
        Interval interval = Interval.read(Constants.evaluate(span), 0);
        long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
        return interval.months() == 0 || Math.abs(days) > Integer.MAX_VALUE
                ? span
                : Constants.parse(Type.INTERVAL, days + " days " + interval.micros() + " microseconds");
    }

    private static int comparisons(Expression condition) {
        return condition instanceof Expression.Now
                ? 1
                : Expressions.children(condition).stream()
                        .mapToInt(TemporalFilters::comparisons)
                        .sum();
    }

    private static boolean isTimed(Expression expression) {
        return Conditions.has(expression, Expression.Now.class);
    }
}
