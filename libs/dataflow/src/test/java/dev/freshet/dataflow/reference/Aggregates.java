package dev.freshet.dataflow.reference;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.aggregate.RunningAggregate;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Each aggregate, computed from all of a group's rows; sums in arbitrary precision. */
final class Aggregates {
    private Aggregates() {}

    /** @throws FreshetException if the result does not fit its type */
    static String compute(Aggregate aggregate, Bag group) {
        Bag rows = taken(aggregate, group);
        return switch (aggregate.function()) {
            case COUNT, SUM, AVG, MIN, MAX, ANY_VALUE -> ofValues(aggregate, rows);
            case MODE, PERCENTILE_DISC, PERCENTILE_CONT -> ofOrderedSet(aggregate, rows);
            default -> afresh(aggregate, rows);
        };
    }

    /** The rows that reach an aggregate, in its order. */
    private static Bag taken(Aggregate aggregate, Bag group) {
        List<Type> types = group.types();
        List<SortKey> arguments =
                aggregate.arguments().stream().map(SortKey::ascending).toList();
        Comparator<List<String>> byValue = Orders.byKeys(types, arguments);
        Comparator<List<String>> order = Orders.byKeys(types, aggregate.order());
        order = aggregate.distinct() ? order.thenComparing(byValue) : order;
        // Of rows that tie for a name, the first in exact order wins, and so must come last.
        boolean lastWins = aggregate.function() == AggregateFunction.JSONB_OBJECT_AGG;
        for (int column : aggregate.arguments()) {
            Comparator<String> exact = Orders.exact(types.get(column));
            order = order.thenComparing(row -> row.get(column), lastWins ? exact.reversed() : exact);
        }
        Set<List<String>> seen = new TreeSet<>(byValue);
        Bag rows = new Bag(types);
        group.counts().keySet().stream()
                .filter(row -> aggregate.filter() == Aggregate.NO_FILTER
                        || row.get(aggregate.filter()).equals("t"))
                .sorted(order)
                .forEachOrdered(row -> rows.add(
                        row, !aggregate.distinct() ? group.counts().get(row) : seen.add(row) || lastWins ? 1 : 0));
        return rows;
    }

    /** The engine's own arithmetic and formats, which are checked against PostgreSQL, on rows that never leave. */
    private static String afresh(Aggregate aggregate, Bag rows) {
        RunningAggregate running = RunningAggregate.of(aggregate, rows.types());
        Batch batch = rows.toBatch();
        running.over(batch);
        IntStream.range(0, batch.size()).forEach(row -> running.add(row, batch.diff(row)));
        Type type = aggregate.resultType(rows.types());
        ColumnBuilder result = ColumnBuilder.of(type.layout(), 1);
        running.appendResult(result);
        return Bag.format(type, result.build(), 0);
    }

    private static String ofOrderedSet(Aggregate aggregate, Bag rows) {
        Type type = rows.types().get(aggregate.column());
        List<String> values = new ArrayList<>();
        rows.counts()
                .forEach((row, copies) ->
                        values.addAll(Collections.nCopies(copies.intValue(), row.get(aggregate.column()))));
        values.removeIf(Bag.NULL::equals);
        if (values.isEmpty()) {
            return Bag.NULL;
        }
        if (aggregate.function() == AggregateFunction.MODE) {
            Map<String, Integer> counts = new TreeMap<>(Orders.sql(type));
            values.forEach(value -> counts.merge(value, 1, Integer::sum));
            return Collections.max(values, Comparator.comparing(counts::get));
        }
        double fraction = Double.parseDouble(rows.counts()
                .keySet()
                .iterator()
                .next()
                .get(aggregate.arguments().get(1)));
        if (aggregate.function() == AggregateFunction.PERCENTILE_DISC) {
            return values.get(Math.max(0, (int) Math.ceil(fraction * values.size()) - 1));
        }
        double place = fraction * (values.size() - 1);
        if (place == Math.floor(place)) {
            return values.get((int) place);
        }
        Operand low = Operand.of(new Expression.Literal(type, values.get((int) place)));
        Operand high = Operand.of(new Expression.Literal(type, values.get((int) place + 1)));
        Operand share = Operand.of(new Expression.Literal(Type.DOUBLE, Double.toString(place - Math.floor(place))));
        Expression step = Typing.operator("*", Operand.of(Typing.operator("-", high, low)), share);
        return Bag.format(type, Constants.evaluate(Typing.operator("+", low, Operand.of(step))), 0);
    }

    private static String ofValues(Aggregate aggregate, Bag group) {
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
            case MIN, ANY_VALUE ->
                Collections.min(values.keySet(), Orders.sql(type).thenComparing(Orders.exact(type)));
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
