package dev.freshet.sql.syntax;

import dev.freshet.dataflow.plan.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code OVER}, or a name in {@code WINDOW}.
 *
 * @param base the named window that it builds on
 * @param bare whether it is that name alone, with no parentheses, and so takes the frame too
 */
public record Window(
        @Nullable String base,
        boolean bare,
        List<Term> partition,
        List<Query.OrderItem> order,
        @Nullable Extent frame,
        int position) {
    /** A frame as it was written. */
    public record Extent(Frame.Unit unit, Bound start, Bound end, Frame.Exclusion exclusion, int position) {}

    public record Bound(Frame.Edge edge, @Nullable Term offset) {}
}
