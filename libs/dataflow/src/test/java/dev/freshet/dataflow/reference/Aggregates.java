package dev.freshet.dataflow.reference;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Each aggregate, computed from all of a group's values in arbitrary precision. */
final class Aggregates {
    private Aggregates() {}

    /** @throws FreshetException if the result does not fit its type */
    static String compute(Aggregate aggregate, Bag group) {
        Map<String, Long> values = new HashMap<>();
        group.counts()
                .forEach((row, copies) ->
                        values.merge(aggregate.column() < 0 ? "" : row.get(aggregate.column()), copies, Long::sum));
        values.remove(Bag.NULL);
        long count = values.values().stream().mapToLong(Long::longValue).sum();
        if (aggregate.function() == AggregateFunction.COUNT) {
            return Long.toString(count);
        }
        if (count == 0) {
            return Bag.NULL;
        }
        Type type = group.types().get(aggregate.column());
        String result = switch (aggregate.function()) {
            case MIN -> Collections.min(values.keySet(), Orders.sql(type).thenComparing(Orders.exact(type)));
            case MAX ->
                Collections.min(values.keySet(), Orders.sql(type).reversed().thenComparing(Orders.exact(type)));
            case AVG -> average(type, values, count);
            default -> sum(type, values);
        };
        return Bag.canonical(aggregate.resultType(group.types()), result);
    }

    private static String sum(Type type, Map<String, Long> values) {
        if (type.kind() == Kind.INTERVAL) {
            return intervalSum(values);
        }
        boolean positive = values.containsKey("Infinity");
        boolean negative = values.containsKey("-Infinity");
        if (values.containsKey("NaN") || (positive && negative)) {
            return "NaN";
        }
        if (positive || negative) {
            return positive ? "Infinity" : "-Infinity";
        }
        if (values.keySet().equals(Set.of("-0"))) {
            return "-0";
        }
        BigDecimal sum = exactSum(type, values);
        return switch (type.kind()) {
            case REAL -> Float.toString((float) finite((float) sum.doubleValue()));
            case DOUBLE -> Double.toString(finite(sum.doubleValue()));
            default -> sum.toPlainString();
        };
    }

    private static String average(Type type, Map<String, Long> values, long count) {
        if (type.kind() == Kind.INTERVAL) {
            return divide(type, intervalSum(values), Type.DOUBLE, count);
        }
        if (!Collections.disjoint(values.keySet(), Set.of("NaN", "Infinity", "-Infinity"))) {
            return sum(type, values);
        }
        return type.kind() == Kind.REAL || type.kind() == Kind.DOUBLE
                ? Double.toString(finite(exactSum(type, values).doubleValue()) / count)
                : divide(Type.NUMERIC, sum(type, values), Type.NUMERIC, count);
    }

    private static BigDecimal exactSum(Type type, Map<String, Long> values) {
        return values.entrySet().stream()
                .map(entry -> exact(type, entry.getKey()).multiply(BigDecimal.valueOf(entry.getValue())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal exact(Type type, String value) {
        return switch (type.kind()) {
            case REAL -> new BigDecimal(Float.parseFloat(value));
            case DOUBLE -> new BigDecimal(Double.parseDouble(value));
            default -> new BigDecimal(value);
        };
    }

    private static String intervalSum(Map<String, Long> values) {
        if (values.containsKey("infinity") && values.containsKey("-infinity")) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "interval out of range");
        }
        long months = 0;
        long days = 0;
        long micros = 0;
        for (Map.Entry<String, Long> entry : values.entrySet()) {
            Interval value = Interval.read(Bag.parse(Type.INTERVAL, entry.getKey()), 0);
            if (!value.isFinite()) {
                return entry.getKey();
            }
            months += value.months() * entry.getValue();
            days += value.days() * entry.getValue();
            micros += value.micros() * entry.getValue();
        }
        return months + " months " + days + " days " + micros + " microseconds";
    }

    private static String divide(Type type, String sum, Type countType, long count) {
        Expression quotient = Typing.operator(
                "/",
                Operand.of(new Expression.Literal(type, sum)),
                Operand.of(new Expression.Literal(countType, Long.toString(count))));
        return Bag.format(type, Constants.evaluate(quotient), 0);
    }

    private static double finite(double sum) {
        if (Double.isInfinite(sum)) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "value out of range: overflow");
        }
        return sum;
    }
}
