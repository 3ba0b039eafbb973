package dev.freshet.dataflow.reference;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Puts a random top-k or window over a plan. */
public final class RandomWindows {
    private static final List<Type> NUMBERS = List.of(Type.INTEGER, Type.BIGINT, Type.NUMERIC, Type.DOUBLE);

    private final RandomValues values;
    private final Random random;

    public RandomWindows(RandomValues values) {
        this.values = values;
        this.random = values.random();
    }

    public Plan topK(Plan input) {
        int most = values.any(List.of(4, 2 * values.spread()));
        return new Plan.TopK(
                input,
                values.columns(input.types().size(), 1 + random.nextInt(2)),
                order(input),
                random.nextBoolean() ? 0 : random.nextInt(most),
                random.nextInt(8) == 0 ? Long.MAX_VALUE : random.nextInt(most),
                random.nextInt(3) == 0);
    }

    public Plan window(Plan input) {
        List<SortKey> order = order(input);
        List<WindowCall> calls = Stream.generate(() -> call(input.types(), order))
                .limit(values.any(List.of(1, 1, 1, 2, 3)))
                .toList();
        return new Plan.Window(input, values.columns(input.types().size(), random.nextInt(3)), order, calls);
    }

    private List<SortKey> order(Plan input) {
        return values.columns(input.types().size(), 3).stream()
                .limit(values.any(List.of(1, 1, 2)))
                .map(column -> new SortKey(column, random.nextBoolean(), random.nextBoolean()))
                .toList();
    }

    private WindowCall call(List<Type> types, List<SortKey> order) {
        Frame frame = frame(types, order);
        if (types.isEmpty()) {
            return new WindowCall.Aggregated(Aggregate.COUNT_ROWS, frame);
        }
        int column = random.nextInt(types.size());
        if (random.nextBoolean()) {
            return new WindowCall.Aggregated(aggregate(types, column), frame);
        }
        WindowCall.Function function = values.any(List.of(WindowCall.Function.values()));
        return switch (function) {
            case LAG, LEAD ->
                new WindowCall.Positional(
                        function,
                        random.nextBoolean() ? List.of(column) : List.of(column, types.indexOf(types.get(column))),
                        random.nextInt(9) - 2,
                        frame);
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
                new WindowCall.Positional(function, List.of(column), 1 + random.nextInt(7), frame);
            default -> new WindowCall.Positional(function, List.of(), 1 + random.nextInt(7), frame);
        };
    }

    private Aggregate aggregate(List<Type> types, int column) {
        List<AggregateFunction> functions = new ArrayList<>(List.of(
                AggregateFunction.COUNT, AggregateFunction.MIN, AggregateFunction.MAX, AggregateFunction.ARRAY_AGG));
        if (NUMBERS.contains(types.get(column))) {
            functions.addAll(List.of(AggregateFunction.SUM, AggregateFunction.SUM, AggregateFunction.AVG));
        }
        return types.get(column).kind() == Kind.ARRAY || types.get(column).kind() == Kind.BOOLEAN
                ? Aggregate.COUNT_ROWS
                : new Aggregate(values.any(functions), column);
    }

    private Frame frame(List<Type> types, List<SortKey> order) {
        Frame.Unit unit = values.any(List.of(Frame.Unit.values()));
        boolean offsets = switch (unit) {
            case ROWS -> true;
            case GROUPS -> !order.isEmpty();
            case RANGE ->
                order.size() == 1 && NUMBERS.contains(types.get(order.get(0).column()));
        };
        List<Frame.Edge> edges = Stream.of(Frame.Edge.values())
                .filter(edge -> offsets || !hasOffset(edge))
                .toList();
        int start = random.nextInt(edges.size() - 1);
        int end = random.nextInt(Math.max(1, start), edges.size());
        Type offsetType =
                unit == Frame.Unit.RANGE && offsets ? types.get(order.get(0).column()) : Type.BIGINT;
        return new Frame(
                unit,
                bound(edges.get(start), offsetType),
                bound(edges.get(end), offsetType),
                random.nextBoolean() ? Frame.Exclusion.NO_OTHERS : values.any(List.of(Frame.Exclusion.values())));
    }

    private Frame.Bound bound(Frame.Edge edge, Type offsetType) {
        String offset = values.any(List.of("0", "1", "1", "2", "3", "7"));
        return new Frame.Bound(edge, hasOffset(edge) ? new Expression.Literal(offsetType, offset) : null);
    }

    private static boolean hasOffset(Frame.Edge edge) {
        return edge == Frame.Edge.PRECEDING || edge == Frame.Edge.FOLLOWING;
    }
}
