package dev.freshet.transform.subsource;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.export.ExportPlan;
import dev.freshet.transform.mirror.UpstreamKeys;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes a subsource's rows from its mirror's. One thread at a time uses it. */
public final class Projection {
    private final Mirror mirror;
    private final RowOrder order;
    private final Routing routing;
    private final Evaluator columns;
    private final @Nullable Evaluator filter;

    public Projection(Mirror mirror, Subsource subsource) {
        this.mirror = mirror;
        routing = new Routing(mirror, subsource);
        order = RowOrder.of(subsource.types(), subsource.key());
        ExportPlan plan = ExportPlan.of(mirror.table(), subsource);
        columns = Evaluator.of(plan.columns());
        filter = plan.filter().equals(Expression.TRUE) ? null : Evaluator.of(List.of(plan.filter()));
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
            Batch wanted = filter == null ? batch : filtered(batch, filter.evaluate(batch), errors);
            Evaluator.Values values = columns.evaluate(wanted);
            report(wanted, values.failures(), errors);
            Batch computed = routing.route(wanted.withColumns(values.columns()), wanted);
            rows.add(
                    values.failures().isEmpty()
                            ? computed
                            : keep(computed, row -> values.failures().at(row) == null));
        });
        return new Delta(rows.build(), errors.build());
    }

    private Batch filtered(Batch mirrored, Evaluator.Values verdicts, RunBuilder errors) {
        report(mirrored, verdicts.failures(), errors);
        LongColumn met = (LongColumn) verdicts.columns().get(0);
        return keep(mirrored, row -> verdicts.failures().at(row) == null && !met.isNull(row) && met.values()[row] != 0);
    }

    private static Batch keep(Batch batch, IntPredicate test) {
        int[] kept = IntStream.range(0, batch.size()).filter(test).toArray();
        return batch.gather(kept, kept.length);
    }

    /** Adds an error for each row that failed, with the upstream key of its row in the mirror. */
    private void report(Batch mirrored, Failures failures, RunBuilder errors) {
        if (failures.isEmpty()) {
            return;
        }
        BatchBuilder failed = new BatchBuilder(RowError.TYPES, failures.count());
        for (int row = 0; row < mirrored.size(); row++) {
            RowError error = failures.at(row);
            if (error != null) {
                String key = UpstreamKeys.describe(mirror, mirrored, row);
                new RowError(error.code(), error.message(), key, error.value()).appendTo(failed, mirrored.diff(row));
            }
        }
        errors.add(failed.build());
    }
}
