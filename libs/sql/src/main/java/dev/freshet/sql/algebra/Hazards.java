package dev.freshet.sql.algebra;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.ComparisonSymbols;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.plan.Plan;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Tells what may fail on some row, and so must not be shown rows that the query keeps from it. */
public final class Hazards {
    private static final Set<String> TOTAL = Set.of(
            "is distinct from",
            "nullif",
            "greatest",
            "least",
            "array",
            "lower",
            "upper",
            "length",
            "char_length",
            "btrim",
            "ltrim",
            "rtrim",
            "left",
            "right",
            "replace",
            "concat",
            "position",
            "strpos",
            "starts_with",
            "md5",
            "->",
            "->>",
            "#>",
            "#>>",
            "@>",
            "<@",
            "&&",
            "?",
            "?|",
            "?&",
            "jsonb_typeof",
            "array_get",
            "array_length",
            "cardinality");

    /** These fail only because of what follows their first argument, such as a pattern. */
    private static final Set<String> TOTAL_IN_FIRST =
            Set.of("~~", "~~*", "!~~", "!~~*", "~", "~*", "!~", "!~*", "substring", "substr", "split_part");

    /** These fail only because of their first argument, a field or a zone. */
    private static final Set<String> TOTAL_IN_REST = Set.of("extract", "date_part", "date_trunc", "timezone");

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "abs", "round", "floor", "ceil");
    private static final Set<Kind> MOMENTS = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

    private Hazards() {}

    public static boolean mayFail(Expression expression) {
        return Expressions.anyMatch(expression, Hazards::failsItself);
    }

    /** As {@link #mayFail(Expression)}, but leaves aside that a sum or a product may overflow. */
    public static boolean mayFailOnOrdinaryValues(Expression expression) {
        return Expressions.anyMatch(
                expression,
                part -> failsItself(part)
                        && !(part instanceof Expression.Call call && ARITHMETIC.contains(call.name())));
    }

    public static boolean mayFail(Plan plan) {
        return Plans.anyMatch(plan, Hazards::mayFailItself);
    }

    /** Whether the operator may fail, whatever its inputs do. */
    public static boolean mayFailItself(Plan plan) {
        if (plan instanceof Plan.Reduce reduce) {
            // An object's key may be NULL.
            return reduce.aggregates().stream()
                    .anyMatch(aggregate -> aggregate.function().sqlName().endsWith("object_agg"));
        }
        return plan instanceof Plan.Expand || Plans.expressions(plan).stream().anyMatch(Hazards::mayFail);
    }

    /** Whether a part of an expression may fail, whatever its operands do. */
    public static boolean failsItself(Expression part) {
        boolean partial = part instanceof Expression.Call call
                ? !isTotal(call)
                : part instanceof Expression.Cast cast
                        ? !isTotal(cast)
                        : part instanceof Expression.Quantified test
                                && !ComparisonSymbols.contains(test.operator().name());
        if (!partial) {
            return part instanceof Expression.Subquery;
        }
        // What is made of parameters or the time fails on every row or on none.
        return Constants.isConstant(part) ? !(Constants.fold(part) instanceof Expression.Literal) : varies(part);
    }

    /** A numeric overflows only past 131,072 digits, and a moved date only near the ends of time; neither counts. */
    private static boolean isTotal(Expression.Call call) {
        String name = call.name();
        List<Expression> arguments = call.arguments();
        Kind result = call.type().kind();
        if (TOTAL_IN_FIRST.contains(name)) {
            return arguments.stream().skip(1).noneMatch(Hazards::varies);
        } else if (TOTAL_IN_REST.contains(name)) {
            return !varies(arguments.get(0));
        } else if (ARITHMETIC.contains(name)) {
            return result == Kind.NUMERIC || (MOMENTS.contains(result) && !varies(arguments.get(1)));
        } else if (name.equals("/") || name.equals("%")) {
            return arguments.get(1) instanceof Expression.Literal divisor
                    && String.valueOf(divisor.text()).matches("[1-9][0-9.]*");
        }
        return ComparisonSymbols.contains(name) || TOTAL.contains(name) || (name.equals("||") && result == Kind.TEXT);
    }

    private static boolean isTotal(Expression.Cast cast) {
        Type from = cast.operand().type();
        Type to = cast.type();
        return Casts.relabels(from, to)
                || to.equals(Type.TEXT)
                || (MOMENTS.contains(from.kind()) && MOMENTS.contains(to.kind()))
                || (to.equals(to.unconstrained()) && Casts.allows(from, to, Casts.Context.IMPLICIT));
    }

    private static boolean varies(Expression expression) {
        return Conditions.has(expression, Expression.ColumnRef.class)
                || Conditions.has(expression, Expression.Captured.class);
    }
}
