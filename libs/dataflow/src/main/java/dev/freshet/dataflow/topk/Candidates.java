package dev.freshet.dataflow.topk;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import java.util.function.UnaryOperator;

/** For a read: gathers rows, and drops those that can no longer be wanted whenever it has twice as many as it last kept. */
final class Candidates {
    private final RowOrder order;
    private final UnaryOperator<Run> prune;
    private final Step step;
    private RunBuilder rows;
    private long keptRows;
    private long addedRows;

    Candidates(RowOrder order, UnaryOperator<Run> prune, Step step) {
        this.order = order;
        this.prune = prune;
        this.step = step;
        this.rows = new RunBuilder(order);
    }

    /** Some of the input's rows, with all the wanted ones among them. */
    Run of(Rows input) {
        step.hold(() -> rows.retainedBytes(), () -> rows.sortedBytes());
        step.drain(input, this::add);
        return rows.build();
    }

    private void add(Batch batch) {
        if (addedRows >= Math.max(keptRows, Batch.TARGET_ROWS)) {
            Run kept = prune.apply(rows.build());
            rows = new RunBuilder(order);
            kept.batches().forEach(rows::add);
            keptRows = kept.size();
            addedRows = 0;
        }
        rows.add(batch);
        addedRows += batch.size();
    }
}
