package dev.freshet.dataflow.expression;

import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Sizes;

/** A compiled expression. */
@FunctionalInterface
interface Node {
    /**
     * Gives a value per row of the scope, or a single value that stands for them all. A row that fails is added to the
     * scope's failures, and its value means nothing.
     */
    Column evaluate(Scope scope);

    /** Gives a value per row of the scope, even if they are all the same. */
    default Column evaluateEachRow(Scope scope) {
        Column values = evaluate(scope);
        return values.size() == scope.rowCount() ? values : Sizes.repeat(values, scope.rowCount());
    }
}
