package dev.freshet.transform.subsource;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.service.work.Workers;
import dev.freshet.transform.mirror.UpstreamKeys;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Casts a mirror's rows to a subsource's. One thread at a time uses it. */
public final class Projection {
    private final Mirror mirror;
    private final RowOrder order;
    private final Evaluator casts;

    public Projection(Mirror mirror, Subsource subsource) {
        this.mirror = mirror;
        order = RowOrder.of(subsource.types(), subsource.key());
        List<String> mirrored =
                mirror.table().columns().stream().map(UpstreamColumn::id).toList();
        List<Expression> columns = new ArrayList<>();
        for (int column = 0; column < subsource.columns().size(); column++) {
            int origin = mirrored.indexOf(subsource.upstreamColumns().get(column));
            if (origin < 0) {
                throw new IllegalArgumentException(subsource.name() + " reads a column that its mirror lacks");
            }
            Expression text = new Expression.ColumnRef(origin, Type.TEXT);
            columns.add(new Expression.Cast(text, order.types().get(column), false));
        }
        casts = Evaluator.of(columns);
    }

    public RowOrder order() {
        return order;
    }

    /** What some of the mirror's rows, with their diffs, come to in the subsource. A row that fails becomes an error. */
    public Delta apply(Iterator<Batch> mirrorRows) {
        RunBuilder rows = new RunBuilder(order);
        RunBuilder errors = new RunBuilder(Delta.ERROR_ORDER);
        mirrorRows.forEachRemaining(batch -> {
            Workers.checkCancelled();
            Evaluator.Values values = casts.evaluate(batch);
            Batch cast = batch.withColumns(values.columns());
            rows.add(values.failures().isEmpty() ? cast : withoutFailed(cast, batch, values.failures(), errors));
        });
        return new Delta(rows.build(), errors.build());
    }

    /** Moves the rows that failed to the errors, each with the upstream key of its row in the mirror. */
    private Batch withoutFailed(Batch cast, Batch mirrored, Failures failures, RunBuilder errors) {
        BatchBuilder failed = new BatchBuilder(RowError.TYPES, failures.count());
        int[] sound = new int[cast.size() - failures.count()];
        for (int row = 0; row < cast.size(); row++) {
            RowError error = failures.at(row);
            if (error == null) {
                sound[row - failed.size()] = row;
            } else {
                String key = UpstreamKeys.describe(mirror, mirrored, row);
                new RowError(error.code(), error.message(), key, error.value()).appendTo(failed, cast.diff(row));
            }
        }
        errors.add(failed.build());
        return cast.gather(sound, sound.length);
    }
}
