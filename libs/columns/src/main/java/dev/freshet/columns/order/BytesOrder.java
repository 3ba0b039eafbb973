package dev.freshet.columns.order;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** Unsigned bytes, which for UTF-8 is the order of code points. */
final class BytesOrder implements ValueOrder {
    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        return left.compareExact(leftRow, right, rightRow);
    }

    @Override
    public long prefix(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return values.prefix(values.start(row), values.end(row));
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return true;
    }
}
