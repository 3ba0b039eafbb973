package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Failures;
import java.util.ArrayList;
import java.util.List;

/** Compiled expressions, without parameters. Compile once and use it for every batch, from one thread at a time. */
public final class Evaluator {
    private final List<Node> nodes;

    Evaluator(List<Node> nodes) {
        this.nodes = nodes;
    }

    public static Evaluator of(List<? extends Expression> expressions) {
        return new Evaluator(expressions.stream().map(Compiler::compile).toList());
    }

    /**
     * A column per expression, with a value for each input row.
     *
     * @param failures the rows that failed, each with the error of its first failing expression; what the columns hold
     *     for them is unspecified
     */
    public record Values(List<Column> columns, Failures failures) {}

    /** Evaluates every row, and tells which ones failed. */
    public Values evaluate(Batch input) {
        return evaluate(Scope.of(input), input);
    }

    /** Evaluates only the given rows, which ascend. The result numbers them from 0. */
    public Values evaluate(Batch input, int[] rows) {
        return evaluate(Scope.of(input).select(rows, rows.length), input);
    }

    private Values evaluate(Scope scope, Batch input) {
        List<Column> columns = new ArrayList<>(nodes.size());
        Piecemeal piecemeal = new Piecemeal(input);
        for (Node node : nodes) {
            columns.add(piecemeal.evaluate(node, scope));
        }
        return new Values(columns, scope.failures());
    }

    /** The expressions' values for the rows that did not fail, in their order and with their diffs. */
    public Outcome project(Batch input) {
        Values values = evaluate(input);
        Batch rows = input.withColumns(values.columns());
        Failures failures = values.failures();
        if (failures.isEmpty()) {
            return new Outcome(rows, Outcome.NO_ERRORS);
        }
        int[] survivors = new int[input.size()];
        int count = 0;
        BatchBuilder errors = new BatchBuilder(RowError.TYPES, failures.count());
        for (int row = 0; row < input.size(); row++) {
            RowError error = failures.at(row);
            if (error == null) {
                survivors[count++] = row;
            } else {
                error.appendTo(errors, input.diff(row));
            }
        }
        return new Outcome(rows.gather(survivors, count), errors.build());
    }
}
