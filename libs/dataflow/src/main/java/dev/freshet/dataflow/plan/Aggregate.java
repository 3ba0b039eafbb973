package dev.freshet.dataflow.plan;

import dev.freshet.columns.type.Type;
import java.util.List;

/** An aggregate of one input column, whose NULLs it ignores, or {@link #COUNT_ROWS}. */
public record Aggregate(AggregateFunction function, int column) {
    /** {@code count(*)}. */
    public static final Aggregate COUNT_ROWS = new Aggregate(AggregateFunction.COUNT, -1);

    public Aggregate {
        if (column < (function == AggregateFunction.COUNT ? -1 : 0)) {
            throw new IllegalArgumentException(function + " of column " + column);
        }
    }

    public Type resultType(List<Type> inputTypes) {
        return column < 0 ? Type.BIGINT : function.resultType(inputTypes.get(column));
    }
}
