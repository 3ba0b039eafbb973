package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.expression.Expression.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that depend on no row, parameter or time. */
public final class Constants {
    static final Batch ONE_ROW = Batch.inserting(List.of(), 1);

    private Constants() {}

    public static boolean isConstant(Expression expression) {
        return !Expressions.anyMatch(
                expression,
                part -> part instanceof ColumnRef
                        || part instanceof Parameter
                        || part instanceof Expression.Now
                        || part instanceof Expression.Captured
                        || part instanceof Expression.Subquery);
    }

    /**
     * The value, as a column of one row.
     *
     * @throws FreshetException if computing it fails
     */
    public static Column evaluate(Expression constant) {
        if (constant instanceof Literal literal) {
            return column(literal);
        }
        Scope scope = Scope.of(ONE_ROW);
        Column value = Compiler.compile(constant).evaluate(scope);
        scope.failures().throwFirst();
        return value;
    }

    /** Replaces constant parts by literals. A part that fails is kept, since perhaps no row will reach it. */
    public static Expression fold(Expression expression) {
        if (expression instanceof Literal) {
            return expression;
        }
        if (isConstant(expression)) {
            Scope scope = Scope.of(ONE_ROW);
            Column value = Compiler.compile(expression).evaluate(scope);
            if (scope.failures().isEmpty()) {
                return literal(expression.type(), value);
            }
        }
        return Expressions.mapChildren(expression, Constants::fold);
    }

    /**
     * The literal that the text stands for, spelled as PostgreSQL prints it, so that equal values give equal literals.
     *
     * @throws FreshetException if the text is not a value of the type
     */
    public static Literal parse(Type type, @Nullable String text) {
        return literal(type, column(new Literal(type, text == null ? null : type.currentLabel(text))));
    }

    static Column column(Literal literal) {
        return TextForm.of(literal.type()).parse(literal.text());
    }

    /** The first value of a column. */
    public static Literal literal(Type type, Column value) {
        return new Literal(type, value.isNull(0) ? null : TextForm.of(type).format(value, 0));
    }
}
