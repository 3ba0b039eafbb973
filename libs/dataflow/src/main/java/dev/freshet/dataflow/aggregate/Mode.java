package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** The first of the most frequent values. */
final class Mode extends Listing {
    private final ValueOrder order;

    Mode(Type type) {
        order = ValueOrder.of(type);
    }

    @Override
    boolean skipsNulls() {
        return true;
    }

    @Override
    void appendOfRows(Batch rows, ColumnBuilder out) {
        Column values = rows.column(0);
        int best = 0;
        long bestCount = 0;
        int first = 0;
        long count = 0;
        for (int row = 0; row < rows.size(); row++) {
            if (order.compare(values, first, values, row) != 0) {
                first = row;
                count = 0;
            }
            count += rows.diff(row);
            if (count > bestCount) {
                best = first;
                bestCount = count;
            }
        }
        out.append(values, best);
    }
}
