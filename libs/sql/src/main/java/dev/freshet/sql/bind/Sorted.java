package dev.freshet.sql.bind;

import dev.freshet.dataflow.expression.Expression;
import java.util.function.UnaryOperator;

/** One key of an order. */
record Sorted(Expression value, boolean descending, boolean nullsFirst) {
    static Sorted ascending(Expression value) {
        return new Sorted(value, false, false);
    }

    Sorted map(UnaryOperator<Expression> change) {
        return new Sorted(change.apply(value), descending, nullsFirst);
    }
}
