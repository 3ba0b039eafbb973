package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Signature;
import dev.freshet.dataflow.plan.Plan;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression over one row. Expressions are values: equal ones compute the same thing. Every cast is
 * written out in the tree; {@link Typing} builds trees by PostgreSQL's rules, and {@link Expressions} rewrites them.
 */
public sealed interface Expression extends Serializable {
    Literal TRUE = new Literal(Type.BOOLEAN, "t");
    Literal FALSE = new Literal(Type.BOOLEAN, "f");

    Type type();

    /** The input's column at {@code index}, counted from 0. */
    record ColumnRef(int index, Type type) implements Expression {}

    /** A value in its type's text form, or NULL if there is no text. */
    record Literal(Type type, @Nullable String text) implements Expression {}

    /** The parameter at {@code index}, counted from 0. {@link Expressions#bind} replaces it before evaluation. */
    record Parameter(int index, Type type) implements Expression {}

    /** The time of the read, or in a view the time at hand. {@link Expressions#atTime} replaces it before evaluation. */
    record Now() implements Expression {
        @Override
        public Type type() {
            return Type.TIMESTAMPTZ;
        }
    }

    /** An argument of the nearest enclosing {@link Subquery} or {@link Plan.Apply}. Decorrelation replaces it. */
    record Captured(int index, Type type) implements Expression {}

    /**
     * A query as a function of its arguments, which are all that it sees of the queries around it, however far out they
     * are. So its only operands are its arguments, and a rewrite need not look into its plan. Decorrelation replaces it.
     */
    record Subquery(Use use, Plan plan, List<Expression> arguments) implements Expression {
        /** How rows become a value. */
        public enum Use {
            /** The only column of the only row; NULL if there is none, and an error if there are more. */
            SCALAR,
            EXISTS,
            /** The OR of the only column, a boolean, over all rows. */
            ANY
        }

        public Subquery {
            arguments = List.copyOf(arguments);
        }

        @Override
        public Type type() {
            return use == Use.SCALAR ? plan.types().get(0) : Type.BOOLEAN;
        }
    }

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
    record When(Expression condition, Expression result) implements Serializable {}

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
