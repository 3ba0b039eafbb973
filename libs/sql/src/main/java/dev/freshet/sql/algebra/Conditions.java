package dev.freshet.sql.algebra;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

/** Builds and examines the expressions that rewrites deal in. */
public final class Conditions {
    /** An expression takes in those of the projections that it passes, and could double at each of them. */
    private static final int MAX_INLINED_PARTS = 64;

    private Conditions() {}

    public static Expression operator(Expression left, String symbol, Expression right) {
        return Typing.operator(symbol, Operand.of(left), Operand.of(right));
    }

    /** Equal, or both NULL. */
    public static Expression same(Expression left, Expression right) {
        return new Expression.Not(Typing.distinct(Operand.of(left), Operand.of(right)));
    }

    public static Expression isTrue(Expression condition) {
        return new Expression.Coalesce(List.of(condition, Expression.FALSE), Type.BOOLEAN);
    }

    public static Expression isNotTrue(Expression condition) {
        return new Expression.Not(isTrue(condition));
    }

    public static Expression isNotFalse(Expression condition) {
        return new Expression.Coalesce(List.of(condition, Expression.TRUE), Type.BOOLEAN);
    }

    public static Expression anyOf(List<Expression> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : new Expression.Or(conditions);
    }

    /** NOT, taken as far in as it goes. */
    public static Expression negate(Expression condition) {
        if (condition instanceof Expression.Not not) {
            return not.operand();
        } else if (condition instanceof Expression.And and) {
            return new Expression.Or(Plans.map(and.operands(), Conditions::negate));
        } else if (condition instanceof Expression.Or or) {
            return new Expression.And(Plans.map(or.operands(), Conditions::negate));
        }
        return Comparison.of(condition)
                .map(comparison -> comparison.negated().condition())
                .orElseGet(() -> new Expression.Not(condition));
    }

    /** The value where the condition is true, and elsewhere NULL. */
    public static Expression onlyIf(Expression condition, Expression value) {
        return new Expression.Case(List.of(new Expression.When(condition, value)), nullOf(value.type()), value.type());
    }

    public static Expression nullOf(Type type) {
        return new Expression.Literal(type, null);
    }

    public static Expression bigint(long value) {
        return new Expression.Literal(Type.BIGINT, Long.toString(value));
    }

    /** The value of an integer literal that is not NULL. */
    public static OptionalLong integer(Expression value) {
        return value instanceof Expression.Literal literal
                        && literal.text() != null
                        && Comparison.sameFamily(literal.type(), Type.BIGINT)
                ? OptionalLong.of(Long.parseLong(literal.text()))
                : OptionalLong.empty();
    }

    public static boolean has(Expression expression, Class<? extends Expression> form) {
        return Expressions.anyMatch(expression, form::isInstance);
    }

    /** Whether every column that it reads is from {@code from} up to {@code to}. */
    public static boolean readsOnly(Expression expression, int from, int to) {
        return Expressions.columns(expression).stream().allMatch(column -> column >= from && column < to);
    }

    /** The expression over a projection's input, unless that would make it large or copy a subquery. */
    public static Optional<Expression> inline(Expression expression, List<Expression> values) {
        List<Expression> read =
                Expressions.columns(expression).stream().mapToObj(values::get).toList();
        Expression inlined = Expressions.substituteColumns(expression, values);
        AtomicInteger parts = new AtomicInteger();
        boolean tooLarge = !(expression instanceof Expression.ColumnRef)
                && read.stream().anyMatch(value -> !Expressions.children(value).isEmpty())
                && Expressions.anyMatch(inlined, part -> parts.incrementAndGet() > MAX_INLINED_PARTS);
        return tooLarge || read.stream().anyMatch(value -> has(value, Expression.Subquery.class))
                ? Optional.empty()
                : Optional.of(inlined);
    }

    /** Each of the expressions as {@link #inline} gives it, if it gives them all. */
    public static Optional<List<Expression>> inlineAll(List<Expression> expressions, List<Expression> values) {
        List<Expression> inlined = expressions.stream()
                .flatMap(expression -> inline(expression, values).stream())
                .toList();
        return inlined.size() == expressions.size() ? Optional.of(inlined) : Optional.empty();
    }

    /** Whether equal values of the type are the same in every way, as 1.0 and 1.00 are not. */
    public static boolean hasOneSpelling(Type type) {
        return Types.isOrdered(type) && ValueOrder.of(type).equalMeansIdentical();
    }
}
