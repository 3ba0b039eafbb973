package dev.freshet.transform.subsource;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.SharedSorter;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.SharedSteps;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.export.ExportPlan;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Evaluates the projections of one mirror together. They share their equal steps and filters, their keyspace ids and
 * the sorting of their rows, and each gets the delta that it would get alone. One thread at a time uses it.
 */
public final class Projections {
    private record Member(Projection projection, Evaluator filter, Evaluator columns) {}

    /** The rows of a batch that meet a filter, by position and as a batch, and which of all its rows failed in it. */
    private record Met(int[] positions, Batch rows, Failures failures) {}

    /** What one member has come to so far. */
    private record Output(Member member, List<Batch> unsorted, List<Run> sorted, RunBuilder errors) {}

    private final SharedSteps steps = new SharedSteps();
    private final List<Member> members = new ArrayList<>();

    public Projections(List<Projection> projections) {
        Map<Expression, Evaluator> filters = new HashMap<>();
        for (Projection projection : projections) {
            ExportPlan plan = projection.plan();
            members.add(new Member(
                    projection,
                    filters.computeIfAbsent(plan.filter(), filter -> steps.evaluator(List.of(filter))),
                    steps.evaluator(plan.columns())));
        }
    }

    public List<Projection> projections() {
        return members.stream().map(Member::projection).toList();
    }

    /** For each projection, what some of the mirror's rows, with their diffs, come to. */
    public List<Delta> apply(Iterator<Batch> mirrorRows) {
        List<Output> outputs = members.stream()
                .map(member ->
                        new Output(member, new ArrayList<>(), new ArrayList<>(), new RunBuilder(Delta.ERROR_ORDER)))
                .toList();
        while (mirrorRows.hasNext()) {
            long rows = 0;
            long bytes = 0;
            while (mirrorRows.hasNext() && rows < RunBuilder.PIECE_ROWS && bytes < RunBuilder.PIECE_BYTES) {
                Workers.checkCancelled();
                Batch batch = mirrorRows.next();
                rows += batch.size();
                bytes += Math.max(batch.retainedBytes(), evaluate(readable(batch, outputs), outputs));
            }
            SharedSorter sorter = new SharedSorter();
            for (Output output : outputs) {
                output.sorted().add(sorter.sort(output.member().projection().order(), output.unsorted()));
                output.unsorted().clear();
            }
        }
        steps.forget();
        return outputs.stream()
                .map(output -> new Delta(
                        Run.merge(output.member().projection().order(), output.sorted()),
                        output.errors().build()))
                .toList();
    }

    /** Leaves out the rows that upstream could not read, which are errors whatever a subsource selects. */
    private static Batch readable(Batch batch, List<Output> outputs) {
        Failures unreadable = new Failures(batch.size());
        for (int column = batch.width() - 1; column >= 0; column--) {
            if (batch.column(column) instanceof BytesColumn values) {
                for (int row = 0; row < batch.size(); row++) {
                    if (Operations.isUnreadable(values, row)) {
                        String message = Operations.copyText(values, row);
                        unreadable.add(row, new RowError(ErrorCode.INVALID_VALUE, message, null, null));
                    }
                }
            }
        }
        if (unreadable.isEmpty()) {
            return batch;
        }
        outputs.forEach(output -> output.member().projection().report(batch, unreadable, output.errors()));
        return keep(batch, positions(batch, row -> unreadable.at(row) == null));
    }

    /** Returns the size of the largest result. */
    private long evaluate(Batch batch, List<Output> outputs) {
        Map<Evaluator, Met> filtered = new HashMap<>();
        Map<Routing.Basis, List<Column>> routed = new HashMap<>();
        long largest = 0;
        for (Output output : outputs) {
            try {
                largest = Math.max(largest, evaluate(batch, output, filtered, routed));
            } catch (FreshetException failure) {
                if (failure.code() != ErrorCode.TOO_LARGE || batch.size() == 1) {
                    throw failure;
                }
                // No row is at fault, and failing here would stop the siblings too.
                int half = batch.size() / 2;
                largest = Math.max(
                        largest,
                        evaluate(batch.copyRange(0, half), List.of(output))
                                + evaluate(batch.copyRange(half, batch.size()), List.of(output)));
            }
        }
        return largest;
    }

    /** Adds to the output only once all is computed, and returns the size of the rows. */
    private static long evaluate(
            Batch batch, Output output, Map<Evaluator, Met> filtered, Map<Routing.Basis, List<Column>> routed) {
        Projection projection = output.member().projection();
        Met met = filtered.computeIfAbsent(output.member().filter(), filter -> meet(filter, batch));
        if (met.rows().isEmpty()) {
            projection.report(batch, met.failures(), output.errors());
            return 0;
        }
        Evaluator.Values values = output.member().columns().evaluate(batch, met.positions());
        Failures failures = values.failures();
        Batch rows = projection.complete(met.rows().withColumns(values.columns()), met.rows(), routed);
        projection.report(batch, met.failures(), output.errors());
        projection.report(met.rows(), failures, output.errors());
        output.unsorted().add(failures.isEmpty() ? rows : keep(rows, positions(rows, row -> failures.at(row) == null)));
        return rows.retainedBytes();
    }

    private static Met meet(Evaluator filter, Batch batch) {
        Evaluator.Values verdicts = filter.evaluate(batch);
        LongColumn met = (LongColumn) verdicts.columns().get(0);
        int[] positions =
                positions(batch, row -> verdicts.failures().at(row) == null && !met.isNull(row) && met.get(row) != 0);
        return new Met(positions, keep(batch, positions), verdicts.failures());
    }

    private static int[] positions(Batch batch, IntPredicate test) {
        int[] positions = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < positions.length; row++) {
            if (test.test(row)) {
                positions[count++] = row;
            }
        }
        return count == positions.length ? positions : Arrays.copyOf(positions, count);
    }

    private static Batch keep(Batch batch, int[] positions) {
        return positions.length == batch.size() ? batch : batch.gather(positions, positions.length);
    }
}
