package dev.freshet.sql.syntax;

import dev.freshet.columns.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Special syntax that only stands for a function or an operator has become that call. */
public sealed interface Term {
    int position();

    /** A string or NULL, whose type comes from where it stands. */
    record Untyped(@Nullable String text, int position) implements Term {}

    record Numeral(String digits, int position) implements Term {}

    record Truth(boolean value, int position) implements Term {}

    /** {@code $number}, counted from 1. */
    record Placeholder(int number, int position) implements Term {}

    record ColumnName(List<String> qualifier, String name, int position) implements Term {}

    record Star(List<String> qualifier, int position) implements Term {}

    /** A function of any kind. */
    record Call(String name, List<Term> arguments, Modifiers modifiers, int position) implements Term {
        public Call(String name, List<Term> arguments, int position) {
            this(name, arguments, Modifiers.NONE, position);
        }
    }

    /**
     * What only aggregates and window functions take.
     *
     * @param star the form of {@code count(*)}
     * @param withinGroup whether the order was written in {@code WITHIN GROUP}
     */
    record Modifiers(
            boolean star,
            boolean distinct,
            List<Query.OrderItem> order,
            boolean withinGroup,
            @Nullable Term filter,
            @Nullable Window over) {
        public static final Modifiers NONE = new Modifiers(false, false, List.of(), false, null, null);
    }

    /** A prefix or infix operator. */
    record Operator(String symbol, List<Term> operands, int position) implements Term {}

    /** A cast. A type that is not built in is a {@link Type#other} with the name that was written. */
    record Cast(Term operand, Type type, int position) implements Term {}

    record Case(
            @Nullable Term operand,
            List<Arm> arms,
            @Nullable Term otherwise,
            int position) implements Term {}

    record Arm(Term when, Term then) {}

    record And(List<Term> operands, int position) implements Term {}

    record Or(List<Term> operands, int position) implements Term {}

    record Not(Term operand, int position) implements Term {}

    record Is(Term operand, Test test, int position) implements Term {}

    /** What can follow {@code IS}. */
    enum Test {
        NULL,
        TRUE,
        FALSE,
        UNKNOWN
    }

    record DistinctFrom(Term left, Term right, int position) implements Term {}

    record In(Term operand, List<Term> candidates, int position) implements Term {}

    /** {@code operand symbol ANY (array)}, or {@code ALL (array)}. */
    record Quantified(String symbol, Term operand, Term array, boolean all, int position) implements Term {}

    record ArrayOf(List<Term> elements, int position) implements Term {}

    record Row(List<Term> fields, int position) implements Term {}

    record Subscript(Term operand, Term index, int position) implements Term {}

    record Slice(
            Term operand, @Nullable Term lower, @Nullable Term upper, int position) implements Term {}

    /** {@code COLLATE}, with one of the names for the order of code points. */
    record Collated(Term operand, int position) implements Term {}

    /** A keyword such as {@code current_date}: the time of the read, as a value of that type. */
    record Clock(String name, Type type, int position) implements Term {}

    record Grouping(List<Term> keys, int position) implements Term {}

    /** A query in parentheses, which stands for its only row. */
    record Subquery(Query query, int position) implements Term {}

    record Exists(Query query, int position) implements Term {}

    record ArrayOfQuery(Query query, int position) implements Term {}

    /** {@code operand symbol ANY (query)}, or {@code ALL (query)}. {@code IN} is {@code = ANY}. */
    record QuantifiedQuery(String symbol, Term operand, Query query, boolean all, int position) implements Term {}
}
