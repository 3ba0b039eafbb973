package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Outcome;
import dev.freshet.dataflow.expression.Typing;
import java.util.List;

/** Finishes an aggregate with SQL's own operators, on one row of values. */
final class Formula {
    private final Evaluator evaluator;

    Formula(Expression expression) {
        evaluator = Evaluator.of(List.of(expression));
    }

    static Expression apply(String operator, Expression left, Expression right) {
        return Typing.operator(operator, Operand.of(left), Operand.of(right));
    }

    /** @throws FreshetException if the expression fails, and then appends nothing */
    void append(List<Column> values, ColumnBuilder out) {
        Outcome outcome = evaluator.project(Batch.inserting(values, 1));
        if (outcome.rows().isEmpty()) {
            throw RowError.read(outcome.errors(), 0).toException();
        }
        out.append(outcome.rows().column(0), 0);
    }
}
