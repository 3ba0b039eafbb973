package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Finds where a frame starts and ends for each row. */
final class Framing {
    /**
     * A shift by months can reverse the order of two times, as the 28th to the 31st may all become the 28th. As in
     * PostgreSQL a bound then stays where an earlier row put it, which no row further away than this can have done.
     */
    private static final Expression MONTH_END = new Expression.Literal(Type.INTERVAL, "4 days");

    private final Frame frame;
    private final Limit start;
    private final Limit end;

    /** Further places on which the two limits depend. */
    private final List<Limit> influences = new ArrayList<>();

    /** Gives a place for each row. */
    @FunctionalInterface
    interface Limit {
        int[] places(Stretch stretch);
    }

    Framing(Frame written, Plan.Window plan, Wiring wiring) {
        frame = simplify(written, plan.order());
        start = limit(frame.start(), false, plan, wiring);
        end = limit(frame.end(), true, plan, wiring);
    }

    /** With no order all rows are peers, so a frame that ends at the current row's peers is unbounded. */
    static Frame simplify(Frame frame, List<SortKey> order) {
        if (!order.isEmpty() || frame.unit() == Frame.Unit.ROWS) {
            return frame;
        }
        return new Frame(
                frame.unit(),
                widen(frame.start(), Frame.Edge.UNBOUNDED_PRECEDING),
                widen(frame.end(), Frame.Edge.UNBOUNDED_FOLLOWING),
                frame.exclusion());
    }

    boolean fromFirstRow() {
        return frame.start().edge() == Frame.Edge.UNBOUNDED_PRECEDING;
    }

    boolean toLastRow() {
        return frame.end().edge() == Frame.Edge.UNBOUNDED_FOLLOWING;
    }

    int unboundedEnds() {
        return (fromFirstRow() ? 1 : 0) + (toLastRow() ? 1 : 0);
    }

    /** Each row is noted to need all of its frame but the unbounded ends, which are for the function to carry. */
    Frames frames(Stretch stretch) {
        int[] starts = start.places(stretch);
        int[] ends = end.places(stretch);
        Frames frames = new Frames(starts, ends, frame.exclusion(), stretch);
        if (stretch.isOpen()) {
            for (int row = 0; row < stretch.size(); row++) {
                stretch.needs(row, fromFirstRow() ? row : starts[row]);
                stretch.needs(row, toLastRow() ? row : ends[row] - 1);
                if (frames.pieces() > 1) {
                    stretch.needs(row, frames.excludedFrom(row) - 1);
                    stretch.needs(row, frames.excludedTo(row));
                }
            }
            for (Limit influence : influences) {
                int[] places = influence.places(stretch);
                for (int row = 0; row < places.length; row++) {
                    stretch.needs(row, places[row]);
                }
            }
        }
        return frames;
    }

    private static Frame.Bound widen(Frame.Bound bound, Frame.Edge unbounded) {
        return bound.edge() == Frame.Edge.CURRENT_ROW ? new Frame.Bound(unbounded, null) : bound;
    }

    private Limit limit(Frame.Bound bound, boolean isEnd, Plan.Window plan, Wiring wiring) {
        if (bound.edge() == Frame.Edge.UNBOUNDED_PRECEDING) {
            return stretch -> eachRow(stretch, stretch.partitions::start);
        } else if (bound.edge() == Frame.Edge.UNBOUNDED_FOLLOWING) {
            return stretch -> eachRow(stretch, stretch.partitions::end);
        }
        boolean preceding = bound.edge() == Frame.Edge.PRECEDING;
        long steps = isEnd ? 1 : 0;
        if (bound.offset() != null) {
            Expression offset = wiring.bind(bound.offset());
            if (frame.unit() == Frame.Unit.RANGE) {
                SortKey key = plan.order().get(0);
                return range(key, plan.input().types().get(key.column()), offset, preceding, isEnd);
            }
            long distance = Math.min(Integer.MAX_VALUE, ((LongColumn) Constants.evaluate(offset)).get(0));
            steps += preceding ? -distance : distance;
        }
        return frame.unit() == Frame.Unit.ROWS ? rowsAway(steps) : groupsAway(steps);
    }

    private Limit range(SortKey key, Type type, Expression offset, boolean preceding, boolean isEnd) {
        boolean isTimestamp = type.kind() == Kind.TIMESTAMP || type.kind() == Kind.TIMESTAMPTZ;
        if (isTimestamp && Interval.read(Constants.evaluate(offset), 0).months() != 0) {
            influences.add(new RangeLimit(key, type, MONTH_END, true, false));
            if (!preceding) {
                Expression further = Typing.operator("+", Operand.of(offset), Operand.of(MONTH_END));
                influences.add(new RangeLimit(key, type, further, false, true));
            }
        }
        return new RangeLimit(key, type, offset, preceding, isEnd);
    }

    private static Limit rowsAway(long steps) {
        return stretch ->
                eachRow(stretch, row -> clamp(row + steps, stretch.partitions.start(row), stretch.partitions.end(row)));
    }

    private static Limit groupsAway(long steps) {
        return stretch -> {
            Segments peers = stretch.peers();
            return eachRow(
                    stretch,
                    row -> peers.startOf(clamp(
                            peers.of(row) + steps,
                            peers.of(stretch.partitions.start(row)),
                            peers.of(stretch.partitions.end(row) - 1) + 1)));
        };
    }

    private static int[] eachRow(Stretch stretch, IntUnaryOperator place) {
        int[] places = new int[stretch.size()];
        Arrays.setAll(places, place);
        return places;
    }

    private static int clamp(long value, int least, int greatest) {
        return (int) Math.max(least, Math.min(greatest, value));
    }
}
