package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.List;

/** Evaluates expressions over rows given as text. An answer is a value's text, NULL, or a kind of error. */
final class Answers {
    static final String NULL = "<null>";
    static final String ERROR = "<error>";

    private Answers() {}

    static List<String> of(Expression expression, Batch input) {
        Evaluator.Values values = Evaluator.of(List.of(expression)).evaluate(input);
        Column column = values.columns().get(0);
        TextForm form = TextForm.of(expression.type());
        List<String> answers = new ArrayList<>();
        for (int row = 0; row < input.size(); row++) {
            RowError error = values.failures().at(row);
            if (error != null) {
                answers.add(error.code() == ErrorCode.DIVISION_BY_ZERO ? ERROR + " division" : ERROR);
            } else {
                answers.add(column.isNull(row) ? NULL : form.format(column, row));
            }
        }
        return answers;
    }

    /** Rows of the given types, from their values' text. */
    static Batch batch(List<Type> types, List<List<String>> rows) {
        BatchBuilder batch = new BatchBuilder(types, rows.size());
        for (List<String> row : rows) {
            for (int index = 0; index < types.size(); index++) {
                TextForm.of(types.get(index)).parse(row.get(index), batch.column(index));
            }
            batch.endRow(1);
        }
        return batch.build();
    }
}
