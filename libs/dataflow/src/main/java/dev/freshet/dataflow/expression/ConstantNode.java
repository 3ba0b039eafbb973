package dev.freshet.dataflow.expression;

import dev.freshet.columns.vector.Column;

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
            repeated = value.repeat(0, scope.rowCount());
        }
        return repeated;
    }
}
