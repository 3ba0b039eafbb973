package dev.freshet.dataflow.expression;

import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Sizes;

/** A value that is known before any row is. */
final class ConstantNode implements Node {
    private final Column value;
    private Column repeated;

    ConstantNode(Column value) {
        this.value = value;
        this.repeated = value;
    }

    /** A column of one row. */
    Column value() {
        return value;
    }

    @Override
    public Column evaluate(Scope scope) {
        return value;
    }

    @Override
    public Column evaluateEachRow(Scope scope) {
        if (repeated.size() != scope.rowCount()) {
            repeated = Sizes.repeat(value, scope.rowCount());
        }
        return repeated;
    }
}
