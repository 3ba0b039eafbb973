package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import java.util.List;

/** Small expressions that the binder writes itself. */
final class Formulas {
    private Formulas() {}

    static Expression integer(int value) {
        return new Expression.Literal(Type.INTEGER, Integer.toString(value));
    }

    static Expression operator(String symbol, Expression left, Expression right) {
        return Typing.operator(symbol, Operand.of(left), Operand.of(right));
    }

    static Expression orFalse(Expression condition) {
        return new Expression.Coalesce(List.of(condition, Expression.FALSE), Type.BOOLEAN);
    }

    /** The value where the condition is true, and NULL elsewhere. */
    static Expression onlyIf(Expression condition, Expression value) {
        return condition.equals(Expression.TRUE)
                ? value
                : new Expression.Case(
                        List.of(new Expression.When(condition, value)),
                        new Expression.Literal(value.type(), null),
                        value.type());
    }

    /** Whether the value depends on no relation, so that it is known when a read starts. */
    static boolean isFixed(Expression value) {
        return !Expressions.anyMatch(
                value,
                part -> part instanceof ColumnRef
                        || part instanceof Expression.Captured
                        || part instanceof Expression.Subquery);
    }
}
