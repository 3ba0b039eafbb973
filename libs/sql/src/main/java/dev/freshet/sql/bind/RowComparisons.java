package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Compares rows field by field. */
final class RowComparisons {
    private RowComparisons() {}

    /** The fields of a row, or else the term alone. */
    static List<Term> fields(Term term) {
        return term instanceof Term.Row row ? row.fields() : List.of(term);
    }

    static Expression compare(String symbol, List<Operand> left, List<Operand> right, int position) {
        checkLengths(left, right, position);
        if (left.size() == 1) {
            return Typing.condition(Operand.of(Typing.operator(symbol, left.get(0), right.get(0))), "a row comparison");
        }
        List<Expression> equal = pairs(left, right, (one, other) -> Typing.operator("=", one, other));
        return switch (symbol) {
            case "=" -> new Expression.And(equal);
            case "<>", "!=" -> new Expression.Not(new Expression.And(equal));
            case "<", "<=", ">", ">=" -> {
                // The first fields that differ decide.
                List<Expression.When> deciding = new ArrayList<>();
                int last = left.size() - 1;
                for (int index = 0; index < last; index++) {
                    Expression differs = new Expression.Not(Formulas.orFalse(equal.get(index)));
                    deciding.add(
                            new Expression.When(differs, Typing.operator(symbol, left.get(index), right.get(index))));
                }
                yield new Expression.Case(
                        deciding, Typing.operator(symbol, left.get(last), right.get(last)), Type.BOOLEAN);
            }
            default -> throw Problems.unsupported(position, "the operator " + symbol + " between rows");
        };
    }

    static Expression distinct(List<Operand> left, List<Operand> right, int position) {
        checkLengths(left, right, position);
        List<Expression> differences = pairs(left, right, Typing::distinct);
        return differences.size() == 1 ? differences.get(0) : new Expression.Or(differences);
    }

    private static List<Expression> pairs(
            List<Operand> left, List<Operand> right, BiFunction<Operand, Operand, Expression> test) {
        return IntStream.range(0, left.size())
                .mapToObj(index -> test.apply(left.get(index), right.get(index)))
                .toList();
    }

    private static void checkLengths(List<Operand> left, List<Operand> right, int position) {
        if (left.size() != right.size()) {
            throw Problems.invalid(position, "unequal number of entries in row expressions");
        }
        if (left.isEmpty()) {
            throw Problems.invalid(position, "cannot compare rows of zero length");
        }
    }
}
