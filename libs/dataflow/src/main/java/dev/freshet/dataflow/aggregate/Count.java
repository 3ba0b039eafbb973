package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.Column;

/** Counts the values of a column that is not summed. */
final class Count extends Accumulator {
    @Override
    void add(Column values, int[] groups, long[] diffs) {
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                tallies.count(groups[row], 0, diffs[row]);
            }
        }
    }
}
