package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import java.util.List;

/** One input of a join, and the way in which its rows are found by key. */
abstract sealed class JoinSide permits PrivateSide, SharedSide {
    final Operator input;
    /** Its rows, by the join's keys. */
    final RowOrder order;

    JoinSide(Operator input, List<Type> types, List<Integer> keys) {
        this.input = input;
        this.order = RowOrder.of(types, keys);
    }

    /** Takes in a step's changes. */
    abstract void absorb(Run changes);

    /** Its rows before this step. It is asked before {@link #absorb}. */
    abstract KeyedRows before(Step step);

    /** Its rows after this step. It is asked after {@link #absorb}. */
    abstract KeyedRows after(Step step);

    /** For a first step: all its rows, to be probed. */
    abstract KeyedRows arrange(Step step);

    /** For a first step: all its rows, to probe with. */
    abstract Rows stream(Step step);

    /**
     * This step's changes, in key order. That makes seeks short, and an update that touched none of these columns cancels
     * before it costs a lookup.
     */
    final Run collect(Step step) {
        RunBuilder changes = step.newRun(order);
        step.drain(input.open(step), batch -> changes.add(withoutNullKeys(batch)));
        return changes.build();
    }

    final Batch withoutNullKeys(Batch batch) {
        Batch kept = batch;
        for (int key : order.key()) {
            boolean[] nulls = kept.column(key).nulls();
            if (nulls != null) {
                int[] rows = new int[kept.size()];
                int count = 0;
                for (int row = 0; row < rows.length; row++) {
                    rows[count] = row;
                    count += nulls[row] ? 0 : 1;
                }
                kept = count == rows.length ? kept : kept.gather(rows, count);
            }
        }
        return kept;
    }
}
