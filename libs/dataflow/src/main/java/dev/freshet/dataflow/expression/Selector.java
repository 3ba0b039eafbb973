package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Failures;
import java.util.List;

/**
 * A compiled WHERE condition, without parameters. Compile once and use it for every batch, from one thread at a time.
 * A row that any conjunct finds false or NULL is dropped without an error, even if another conjunct fails on it.
 */
public final class Selector {
    private final List<Node> conjuncts;

    private Selector(List<Node> conjuncts) {
        this.conjuncts = conjuncts;
    }

    public static Selector of(Expression condition) {
        return new Selector(
                Expressions.conjuncts(condition).stream().map(Compiler::compile).toList());
    }

    /** The rows for which the condition is true, in their order and with their diffs. */
    public Outcome filter(Batch input) {
        Failures failures = new Failures(input.size());
        int[] rows = Scope.allRows(input.size());
        int count = input.size();
        Scope whole = Scope.of(input);
        Piecemeal piecemeal = new Piecemeal(input);
        for (int index = 0; index < conjuncts.size() && count > 0; index++) {
            Scope scope = whole.select(rows, count);
            count = narrow((LongColumn) piecemeal.evaluate(conjuncts.get(index), scope), scope, rows, failures);
        }
        if (failures.isEmpty()) {
            return new Outcome(count == input.size() ? input : input.gather(rows, count), Outcome.NO_ERRORS);
        }
        BatchBuilder errors = new BatchBuilder(RowError.TYPES, failures.count());
        int kept = 0;
        for (int index = 0; index < count; index++) {
            RowError error = failures.at(rows[index]);
            if (error == null) {
                rows[kept++] = rows[index];
            } else {
                error.appendTo(errors, input.diff(rows[index]));
            }
        }
        return new Outcome(input.gather(rows, kept), errors.build());
    }

    /** Keeps in {@code rows} those that the conjunct accepts or fails on; returns how many. */
    private static int narrow(LongColumn verdicts, Scope scope, int[] rows, Failures failures) {
        long[] values = verdicts.values();
        int kept = 0;
        if (verdicts.nulls() == null && scope.failures().isEmpty()) {
            for (int index = 0; index < scope.rowCount(); index++) {
                rows[kept] = rows[index];
                kept += (int) values[index];
            }
            return kept;
        }
        for (int index = 0; index < scope.rowCount(); index++) {
            RowError error = scope.failures().at(index);
            if (error != null) {
                failures.add(rows[index], error);
            }
            if (error != null || (!verdicts.isNull(index) && values[index] != 0)) {
                rows[kept++] = rows[index];
            }
        }
        return kept;
    }
}
