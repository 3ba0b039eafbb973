package dev.freshet.sql.explain;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.sql.render.Quoting;
import java.util.List;
import java.util.stream.Collectors;

/** An expression, much as SQL would write it. */
final class ExpressionText {
    private final List<String> columns;

    private ExpressionText(List<String> columns) {
        this.columns = columns;
    }

    static String of(Expression expression, List<String> columns) {
        return new ExpressionText(columns).text(expression);
    }

    private String text(Expression expression) {
        if (expression instanceof Expression.Call call) {
            if (Character.isLetter(call.name().charAt(0))) {
                return call.name() + "(" + list(call.arguments()) + ")";
            }
            return call.arguments().size() == 1
                    ? call.name() + operand(call.arguments().get(0))
                    : infix(call.arguments(), call.name());
        } else if (expression instanceof Expression.And and) {
            return infix(and.operands(), "AND");
        } else if (expression instanceof Expression.Or or) {
            return infix(or.operands(), "OR");
        } else if (expression instanceof Expression.Not not) {
            return "NOT " + operand(not.operand());
        } else if (expression instanceof Expression.IsNull test) {
            return operand(test.operand()) + " IS NULL";
        } else if (expression instanceof Expression.In in) {
            return operand(in.operand()) + " IN (" + list(in.candidates()) + ")";
        } else if (expression instanceof Expression.Quantified test) {
            return operand(test.operand()) + " " + test.operator().name() + (test.all() ? " ALL (" : " ANY (")
                    + text(test.array()) + ")";
        }
        return operand(expression);
    }

    /** In parentheses, unless it reads as one thing without them. */
    private String operand(Expression expression) {
        if (expression instanceof Expression.ColumnRef column) {
            return columns.get(column.index());
        } else if (expression instanceof Expression.Literal literal) {
            return literal(literal);
        } else if (expression instanceof Expression.Parameter parameter) {
            return "$" + (parameter.index() + 1);
        } else if (expression instanceof Expression.Now) {
            return "now()";
        } else if (expression instanceof Expression.Cast cast) {
            return operand(cast.operand()) + (cast.explicit() ? "::" + cast.type() : "");
        } else if (expression instanceof Expression.Coalesce coalesce) {
            return "coalesce(" + list(coalesce.operands()) + ")";
        } else if (expression instanceof Expression.Case choice) {
            return choice.branches().stream()
                    .map(branch -> "WHEN " + text(branch.condition()) + " THEN " + text(branch.result()))
                    .collect(Collectors.joining(" ", "CASE ", " ELSE " + text(choice.otherwise()) + " END"));
        } else if (expression instanceof Expression.Call call
                && Character.isLetter(call.name().charAt(0))) {
            return text(call);
        } else if (expression instanceof Expression.Call || expression instanceof Expression.Condition) {
            return "(" + text(expression) + ")";
        }
        throw new IllegalArgumentException(
                "a plan that runs has no " + expression.getClass().getSimpleName());
    }

    private static String literal(Expression.Literal literal) {
        String text = literal.text();
        if (text == null) {
            return "NULL";
        }
        return switch (literal.type().kind()) {
            case BOOLEAN -> String.valueOf(literal.equals(Expression.TRUE));
            case SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE -> text;
            default -> Quoting.literal(text);
        };
    }

    private String infix(List<Expression> operands, String symbol) {
        return operands.stream().map(this::operand).collect(Collectors.joining(" " + symbol + " "));
    }

    private String list(List<Expression> expressions) {
        return expressions.stream().map(this::text).collect(Collectors.joining(", "));
    }
}
