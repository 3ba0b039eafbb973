package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Type;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression, or something that becomes one when its context gives it a type: PostgreSQL's "unknown". */
public final class Operand {
    private final Optional<Type> type;
    private final Function<Type, Expression> settle;

    private Operand(Optional<Type> type, Function<Type, Expression> settle) {
        this.type = type;
        this.settle = settle;
    }

    public static Operand of(Expression expression) {
        return new Operand(Optional.of(expression.type()), wanted -> expression);
    }

    /** A quoted literal, or NULL. */
    public static Operand literal(@Nullable String text) {
        return untyped(type -> Constants.parse(type, text));
    }

    /** A parameter, say. {@code settle} is given the type that the context chose, without modifiers. */
    public static Operand untyped(Function<Type, Expression> settle) {
        return new Operand(Optional.empty(), settle);
    }

    public Optional<Type> type() {
        return type;
    }

    /** The expression: of its own type if it has one, otherwise of the wanted one. */
    Expression settle(Type wanted) {
        return settle.apply(wanted.unconstrained());
    }
}
