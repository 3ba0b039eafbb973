package dev.freshet.columns.order;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;

/** Floats: the two zeros are equal, and NaN equals itself and is greater than all else. */
final class FloatOrder implements ValueOrder {
    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        return Long.compare(prefix(left, leftRow), prefix(right, rightRow));
    }

    @Override
    public long prefix(Column column, int row) {
        // Sign and magnitude to two's complement. The one NaN is positive, and its bits exceed infinity's.
        long bits = ((LongColumn) column).get(row);
        return bits < 0 ? -(bits & Long.MAX_VALUE) : bits;
    }

    @Override
    public boolean prefixDecides() {
        return true;
    }

    @Override
    public boolean equalMeansIdentical() {
        return false;
    }
}
