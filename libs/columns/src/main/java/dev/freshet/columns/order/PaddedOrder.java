package dev.freshet.columns.order;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.Arrays;

/** {@code character(n)}: text whose trailing spaces do not count. */
final class PaddedOrder implements ValueOrder {
    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        BytesColumn first = (BytesColumn) left;
        BytesColumn second = (BytesColumn) right;
        return Arrays.compareUnsigned(
                first.bytes(),
                first.start(leftRow),
                unpaddedEnd(first, leftRow),
                second.bytes(),
                second.start(rightRow),
                unpaddedEnd(second, rightRow));
    }

    @Override
    public long prefix(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return values.prefix(values.start(row), unpaddedEnd(values, row));
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return false;
    }

    private static int unpaddedEnd(BytesColumn values, int row) {
        int end = values.end(row);
        while (end > values.start(row) && values.bytes()[end - 1] == ' ') {
            end--;
        }
        return end;
    }
}
