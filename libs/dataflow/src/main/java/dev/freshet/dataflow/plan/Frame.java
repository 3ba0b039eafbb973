package dev.freshet.dataflow.plan;

import dev.freshet.dataflow.expression.Expression;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The rows around the current one that a window function sees. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) implements Serializable {
    /** From the partition's start to the current row's last peer. */
    public static final Frame DEFAULT = new Frame(
            Unit.RANGE,
            new Bound(Edge.UNBOUNDED_PRECEDING, null),
            new Bound(Edge.CURRENT_ROW, null),
            Exclusion.NO_OTHERS);

    /** What offsets count. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** Where a bound lies. */
    public enum Edge {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /** What is left out, of the current row and its peers. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /**
     * One end of a frame.
     *
     * @param offset for {@code PRECEDING} and {@code FOLLOWING}, a constant that is neither NULL nor negative: a bigint,
     *     or in a {@code RANGE} something that can be added to the one column of the order
     */
    public record Bound(Edge edge, @Nullable Expression offset) implements Serializable {}
}
