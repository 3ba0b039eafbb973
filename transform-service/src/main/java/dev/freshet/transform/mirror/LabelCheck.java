package dev.freshet.transform.mirror;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.EnumLabels;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamColumn;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds an enum label that a mirror's types lack. The catalog learns of new labels before their rows are applied, so such
 * a label was added and renamed again before ingest looked, and the rows that have it are spelled the old way.
 */
public final class LabelCheck {
    private LabelCheck() {}

    /**
     * Checks the rows that a change adds.
     *
     * @throws DivergenceException if one has an unknown label
     */
    public static void require(Mirror mirror, Run change) {
        List<UpstreamColumn> columns = mirror.table().columns();
        List<Expression> casts = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type().scalar().kind() == Kind.ENUM)
                .<Expression>mapToObj(column -> new Expression.Cast(
                        new Expression.ColumnRef(column, Type.TEXT),
                        columns.get(column).type(),
                        false))
                .toList();
        if (casts.isEmpty()) {
            return;
        }
        Evaluator labels = Evaluator.of(casts);
        for (Batch batch : change.batches()) {
            Failures failures = labels.evaluate(batch).failures();
            for (int row = 0; !failures.isEmpty() && row < batch.size(); row++) {
                RowError error = failures.at(row);
                if (error != null && batch.diff(row) > 0 && error.message().startsWith(EnumLabels.UNKNOWN)) {
                    throw new DivergenceException(mirror, "wrote a label that has since been renamed", batch, row);
                }
            }
        }
    }
}
