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

    /** A function or an aggregate; {@code star} is the form of {@code count(*)}. */
    record Call(String name, List<Term> arguments, boolean star, int position) implements Term {}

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
}
