package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Binds subscripts and slices, as calls. */
record Subscripts(TermBinder terms) {
    /** A chain of subscripts names one element of an array of several dimensions, or is a path into a document. */
    Expression element(Term.Subscript last) {
        Deque<Term> indexes = new ArrayDeque<>();
        Term operand = last;
        while (operand instanceof Term.Subscript subscript) {
            indexes.addFirst(subscript.index());
            operand = subscript.operand();
        }
        Expression value = terms.value(operand);
        if (value.type().kind() != Kind.JSONB) {
            return call("array_get", value, indexes.stream().map(this::index).toList());
        }
        for (Term index : indexes) {
            value = Typing.call("jsonb_subscript", List.of(Operand.of(value), terms.operand(index)));
        }
        return value;
    }

    Expression slice(Term.Slice slice) {
        return call(
                "array_slice",
                terms.value(slice.operand()),
                List.of(
                        slice.lower() == null ? Formulas.integer(Integer.MIN_VALUE) : index(slice.lower()),
                        slice.upper() == null ? Formulas.integer(Integer.MAX_VALUE) : index(slice.upper())));
    }

    private Expression index(Term index) {
        return Problems.locating(
                index.position(), () -> Typing.coerce(terms.operand(index), Type.INTEGER, "a subscript"));
    }

    private static Expression call(String name, Expression array, List<Expression> indexes) {
        if (array.type().kind() != Kind.ARRAY) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH, "cannot subscript type " + Types.name(array.type()) + " in this way");
        }
        Expression result = Typing.call(
                name,
                Stream.concat(Stream.of(array), indexes.stream())
                        .map(Operand::of)
                        .toList());
        // The elements keep their modifiers.
        return Typing.cast(
                Operand.of(result),
                result.type().kind() == Kind.ARRAY ? array.type() : array.type().elementType());
    }
}
