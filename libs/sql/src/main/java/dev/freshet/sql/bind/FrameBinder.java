package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.sql.syntax.Term;
import dev.freshet.sql.syntax.Window;
import java.util.List;

/** Binds the frame of a window with some order. */
record FrameBinder(Window.Extent frame, List<Sorted> order, TermBinder terms) {
    Frame bind() {
        if (frame.unit() == Frame.Unit.GROUPS && order.isEmpty()) {
            throw Problems.invalid(frame.position(), "GROUPS mode requires an ORDER BY clause");
        }
        return new Frame(frame.unit(), bound(frame.start()), bound(frame.end()), frame.exclusion());
    }

    private Frame.Bound bound(Window.Bound bound) {
        Term term = bound.offset();
        if (term == null) {
            return new Frame.Bound(bound.edge(), null);
        }
        Type type = frame.unit() == Frame.Unit.RANGE ? distanceType(term) : Type.BIGINT;
        Expression.Literal offset = terms.constant(term, type, frame.unit().name());
        if (offset.text() == null) {
            throw Problems.invalid(term.position(), "frame offset must not be null");
        }
        Expression negative = Typing.operator("<", Operand.of(offset), Operand.literal("0"));
        if (offset.text().equals("NaN") || Constants.fold(negative).equals(Expression.TRUE)) {
            throw Problems.invalid(term.position(), "frame offset must not be negative");
        }
        return new Frame.Bound(bound.edge(), offset);
    }

    private Type distanceType(Term offset) {
        if (order.size() != 1) {
            throw Problems.invalid(
                    frame.position(), "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
        }
        Type sorted = order.get(0).value().type();
        String what = "RANGE with offset PRECEDING/FOLLOWING for column type " + Types.name(sorted);
        Type distance = switch (sorted.kind()) {
            case SMALLINT, INTEGER, BIGINT -> Type.BIGINT;
            case NUMERIC -> Type.NUMERIC;
            case REAL, DOUBLE -> Type.DOUBLE;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> Type.INTERVAL;
            default -> throw Problems.unsupported(offset.position(), what);
        };
        Type written = terms.operand(offset).type().orElse(distance);
        if (!Casts.allows(written, distance, Casts.Context.IMPLICIT)) {
            throw Problems.unsupported(offset.position(), what + " and offset type " + Types.name(written));
        }
        return distance;
    }
}
