package dev.freshet.columns.order;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;

/** Values whose encoding is already in order. */
final class LongOrder implements ValueOrder {
    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        return Long.compare(prefix(left, leftRow), prefix(right, rightRow));
    }

    @Override
    public long prefix(Column column, int row) {
        return ((LongColumn) column).get(row);
    }

    @Override
    public boolean prefixDecides() {
        return true;
    }

    @Override
    public boolean equalMeansIdentical() {
        return true;
    }
}
