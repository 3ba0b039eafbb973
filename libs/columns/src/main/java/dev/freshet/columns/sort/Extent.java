package dev.freshet.columns.sort;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.vector.Column;

/**
 * How far one column's values reach in a chunk, whatever the rows' diffs.
 *
 * @param bounds the {@link #LEAST} value and the {@link #GREATEST}, which are NULL if all are
 */
public record Extent(Column bounds, boolean hasNull) {
    public static final int LEAST = 0;
    public static final int GREATEST = 1;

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
        return new Extent(values.gather(new int[] {least, greatest}, 2), hasNull);
    }

    public boolean hasValue() {
        return !bounds.isNull(LEAST);
    }
}
