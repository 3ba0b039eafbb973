package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.List;

/** Counts the values of a column that is not summed. */
final class Count extends Accumulator {
    @Override
    void appendOfValues(AggregateFunction function, int group, ColumnBuilder out) {
        throw new IllegalArgumentException("a count cannot give " + function);
    }

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        Column values = arguments.get(0);
        for (int row = from; row < to; row++) {
            if (!values.isNull(row)) {
                tallies.count(groups[row], 0, diffs[row]);
            }
        }
    }
}
