package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Signature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression over one row. Expressions are values: equal ones compute the same thing. Every cast is
 * written out in the tree; {@link Typing} builds trees by PostgreSQL's rules, and {@link Expressions} rewrites them.
 */
public sealed interface Expression {
    Literal TRUE = new Literal(Type.BOOLEAN, "t");
    Literal FALSE = new Literal(Type.BOOLEAN, "f");

    Type type();

    /** The input's column at {@code index}, counted from 0. */
    record ColumnRef(int index, Type type) implements Expression {}

    /** A value in its type's text form, or NULL if there is no text. */
    record Literal(Type type, @Nullable String text) implements Expression {}

    /** The parameter at {@code index}, counted from 0. {@link Expressions#bind} replaces it before evaluation. */
    record Parameter(int index, Type type) implements Expression {}

    /** A function or an operator. The two sides of a comparison have the same type, modifiers aside. */
    record Call(Signature signature, List<Expression> arguments, Type type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }

        public String name() {
            return signature.name();
        }
    }

    /** A conversion. An explicit one cuts a string that is too long for the type, where any other fails. */
    record Cast(Expression operand, Type type, boolean explicit) implements Expression {}

    /** The result of the first branch whose condition is true. */
    record Case(List<When> branches, Expression otherwise, Type type) implements Expression {
        public Case {
            branches = List.copyOf(branches);
        }
    }

    /** One branch of a {@link Case}. */
    record When(Expression condition, Expression result) {}

    /** The first operand that is not NULL. */
    record Coalesce(List<Expression> operands, Type type) implements Expression {
        public Coalesce {
            operands = List.copyOf(operands);
        }
    }

    /** An expression whose type is boolean by its form. */
    sealed interface Condition extends Expression {
        @Override
        default Type type() {
            return Type.BOOLEAN;
        }
    }

    record And(List<Expression> operands) implements Condition {
        public And {
            operands = List.copyOf(operands);
        }
    }

    record Or(List<Expression> operands) implements Condition {
        public Or {
            operands = List.copyOf(operands);
        }
    }

    record Not(Expression operand) implements Condition {}

    record IsNull(Expression operand) implements Condition {}

    /** {@code operand IN (candidates)}, all of one type. */
    record In(Expression operand, List<Expression> candidates) implements Condition {
        public In {
            candidates = List.copyOf(candidates);
        }
    }

    /** {@code operand operator ANY (array)}, or {@code ALL (array)}. */
    record Quantified(Signature operator, Expression operand, Expression array, boolean all) implements Condition {}
}
