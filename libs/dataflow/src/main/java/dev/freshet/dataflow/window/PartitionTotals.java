package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns aggregates of whole partitions, whatever their order, into a reduction that is joined back to the rows. A change
 * that leaves the totals as they are then costs only itself, and duplicates stay one row.
 */
final class PartitionTotals {
    /** Only references made here are in its scope. */
    private static final int INPUT_ID = 0;

    private PartitionTotals() {}

    /** An equivalent plan whose window, if it has one, has no such aggregates; empty if there are none. */
    static Optional<Plan> separate(Plan.Window window) {
        List<Aggregate> totals = new ArrayList<>();
        List<WindowCall> others = new ArrayList<>();
        for (WindowCall call : window.calls()) {
            if (call instanceof WindowCall.Aggregated aggregated && isTotal(aggregated, window)) {
                totals.add(aggregated.aggregate());
            } else {
                others.add(call);
            }
        }
        if (totals.isEmpty()) {
            return Optional.empty();
        }
        List<Integer> keys = window.partitionColumns();
        List<Integer> positions = IntStream.range(0, keys.size()).boxed().toList();
        Plan input = new Plan.Ref(INPUT_ID, window.input().types());
        Plan rows = others.isEmpty() ? input : new Plan.Window(input, keys, window.order(), others);
        Plan joined = new Plan.Join(
                rows,
                new Plan.Reduce(input, keys, totals),
                JoinKind.INNER,
                keys,
                positions,
                Set.copyOf(positions),
                Expression.TRUE);

        int nextOther = input.types().size();
        int nextTotal = rows.types().size() + keys.size();
        List<Integer> columns =
                new ArrayList<>(IntStream.range(0, nextOther).boxed().toList());
        for (WindowCall call : window.calls()) {
            columns.add(others.contains(call) ? nextOther++ : nextTotal++);
        }
        List<Type> types = joined.types();
        List<Expression> output = columns.stream()
                .<Expression>map(column -> new Expression.ColumnRef(column, types.get(column)))
                .toList();
        return Optional.of(new Plan.Let(INPUT_ID, window.input(), new Plan.Project(joined, output)));
    }

    private static boolean isTotal(WindowCall.Aggregated call, Plan.Window window) {
        Frame frame = Framing.simplify(call.frame(), window.order());
        return frame.start().edge() == Frame.Edge.UNBOUNDED_PRECEDING
                && frame.end().edge() == Frame.Edge.UNBOUNDED_FOLLOWING
                && frame.exclusion() == Frame.Exclusion.NO_OTHERS
                && !call.aggregate().function().isOrderSensitive();
    }
}
