package dev.freshet.columns.sort;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.vector.Column;

/**
 * How far one column's values reach in a chunk, whatever the rows' diffs.
 *
 * @param least the row with the least value, or -1 if all are NULL; likewise {@code greatest}
 */
public record Extent(int least, int greatest, boolean hasNull) {
    static Extent of(Column values, ValueOrder order) {
        int least = -1;
        int greatest = -1;
        boolean hasNull = false;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                hasNull = true;
            } else if (least < 0) {
                least = row;
                greatest = row;
            } else if (order.compare(values, row, values, greatest) > 0) {
                greatest = row;
            } else if (order.compare(values, row, values, least) < 0) {
                least = row;
            }
        }
        return new Extent(least, greatest, hasNull);
    }

    public boolean hasValue() {
        return least >= 0;
    }
}
