package dev.freshet.dataflow.expression;

import dev.freshet.columns.vector.Column;

/** Turns an expression into the nodes that evaluate it. */
final class Compiler {
    private Compiler() {}

    static Node compile(Expression expression) {
        if (expression instanceof Expression.ColumnRef column) {
            return scope -> scope.column(column.index());
        }
        if (expression instanceof Expression.Literal literal) {
            Column value = Constants.column(literal);
            return scope -> value;
        }
        throw new IllegalArgumentException("cannot evaluate " + expression);
    }
}
