package dev.freshet.dataflow.window;

import static dev.freshet.dataflow.plan.AggregateFunction.MAX;
import static dev.freshet.dataflow.plan.AggregateFunction.SUM;
import static dev.freshet.dataflow.plan.Frame.Edge.CURRENT_ROW;
import static dev.freshet.dataflow.plan.Frame.Edge.FOLLOWING;
import static dev.freshet.dataflow.plan.Frame.Edge.PRECEDING;
import static dev.freshet.dataflow.plan.Frame.Edge.UNBOUNDED_FOLLOWING;
import static dev.freshet.dataflow.plan.Frame.Edge.UNBOUNDED_PRECEDING;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import net.jqwik.api.Example;

/** One partition of rows that are a key to order by, a value and a note. Keys are even at first, and values 1. */
class WindowCostTest {
    private static final Plan ROWS = new Plan.Get(0, List.of(Type.BIGINT, Type.BIGINT, Type.BIGINT));
    private static final Frame WHOLE = frame(Frame.Unit.ROWS, UNBOUNDED_PRECEDING, UNBOUNDED_FOLLOWING);

    @Example
    void lagLeadAndBoundedFramesTouchOnlyNeighbours() {
        assertLevel(
                (size, step) -> change().add(1, size + 14L * step + 1, 5, 0).add(-1, size / 2 + 2L * step, 1, 0),
                positional(WindowCall.Function.LAG, Frame.DEFAULT),
                positional(WindowCall.Function.LEAD, Frame.DEFAULT),
                positional(WindowCall.Function.NTH_VALUE, frame(Frame.Unit.ROWS, CURRENT_ROW, UNBOUNDED_FOLLOWING)),
                aggregated(SUM, frame(Frame.Unit.ROWS, PRECEDING, FOLLOWING)),
                aggregated(SUM, frame(Frame.Unit.RANGE, PRECEDING, CURRENT_ROW)),
                aggregated(MAX, frame(Frame.Unit.GROUPS, PRECEDING, FOLLOWING)));
    }

    @Example
    void appendingResumesFromTheRowBefore() {
        assertLevel(
                (size, step) -> change().add(1, 2L * size + step, step, 0),
                positional(WindowCall.Function.ROW_NUMBER, Frame.DEFAULT),
                positional(WindowCall.Function.RANK, Frame.DEFAULT),
                positional(WindowCall.Function.DENSE_RANK, Frame.DEFAULT),
                positional(WindowCall.Function.FIRST_VALUE, Frame.DEFAULT),
                aggregated(SUM, Frame.DEFAULT),
                aggregated(MAX, Frame.DEFAULT));
    }

    @Example
    void prependingResumesFromTheRowAfter() {
        Frame rest = frame(Frame.Unit.ROWS, CURRENT_ROW, UNBOUNDED_FOLLOWING);
        assertLevel(
                (size, step) -> change().add(1, -1L - step, step, 0),
                positional(WindowCall.Function.LAST_VALUE, rest),
                aggregated(SUM, rest),
                aggregated(MAX, rest));
    }

    @Example
    void anUpdateThatLeavesOtherResultsAloneStopsEarly() {
        assertLevel(
                (size, step) -> change().add(-1, size + 2L * step, 1, 0).add(1, size + 2L * step, 1, 7),
                positional(WindowCall.Function.ROW_NUMBER, Frame.DEFAULT),
                positional(WindowCall.Function.CUME_DIST, Frame.DEFAULT),
                positional(WindowCall.Function.NTILE, Frame.DEFAULT),
                aggregated(SUM, Frame.DEFAULT),
                aggregated(SUM, WHOLE));
    }

    @Example
    void aRowThatSetsNoRecordStopsEarly() {
        assertLevel(
                (size, step) -> change().add(1, size + 2L * step + 1, 0, 0),
                positional(WindowCall.Function.LAST_VALUE, WHOLE),
                aggregated(MAX, Frame.DEFAULT),
                aggregated(MAX, WHOLE));
    }

    private static void assertLevel(BiFunction<Integer, Integer, Bag> changes, WindowCall... calls) {
        Driver.assertLevelCost(
                new Plan.Window(ROWS, List.of(), List.of(SortKey.ascending(0)), List.of(calls)),
                size -> Bag.ofLongs(3, LongStream.range(0, size).mapToObj(row -> new long[] {2 * row, 1, 0})),
                changes);
    }

    private static Bag change() {
        return new Bag(ROWS.types());
    }

    private static WindowCall positional(WindowCall.Function function, Frame frame) {
        return new WindowCall.Positional(function, List.of(1), 2, frame);
    }

    private static WindowCall aggregated(AggregateFunction function, Frame frame) {
        return new WindowCall.Aggregated(new Aggregate(function, 1), frame);
    }

    private static Frame frame(Frame.Unit unit, Frame.Edge start, Frame.Edge end) {
        return new Frame(unit, bound(start), bound(end), Frame.Exclusion.NO_OTHERS);
    }

    private static Frame.Bound bound(Frame.Edge edge) {
        return new Frame.Bound(
                edge, edge == PRECEDING || edge == FOLLOWING ? new Expression.Literal(Type.BIGINT, "5") : null);
    }
}
