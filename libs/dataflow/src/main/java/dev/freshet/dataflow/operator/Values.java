package dev.freshet.dataflow.operator;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import java.util.List;

/** Rows that never change, and so all come in the first step. */
final class Values implements Operator {
    private static final Batch ONE_ROW = Batch.inserting(List.of(), 1);

    private final List<Type> types;
    private final List<List<Expression>> rows;

    Values(List<Type> types, List<List<Expression>> rows) {
        this.types = types;
        this.rows = rows;
    }

    @Override
    public Rows open(Step step) {
        if (step.mode() == Step.Mode.CHANGE) {
            return Rows.NONE;
        }
        BatchBuilder builder = new BatchBuilder(types, rows.size());
        for (List<Expression> expressions : rows) {
            Batch row = step.accept(Evaluator.of(expressions).project(ONE_ROW));
            builder.appendRange(row, 0, row.size());
        }
        return builder.size() == 0
                ? Rows.NONE
                : Rows.of(List.of(builder.build()).iterator());
    }

    @Override
    public long estimatedRows(Step step) {
        return rows.size();
    }
}
