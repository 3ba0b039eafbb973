package dev.freshet.columns.order;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** Shorter texts first, and then by their bytes. That is the order of the numbers, if they spell any that are not negative. */
final class NumeralOrder implements ValueOrder {
    private static final int LONGEST = Byte.MAX_VALUE;
    private static final int DIGIT_BITS = 4;
    private static final int LENGTH_SHIFT = Long.SIZE - Byte.SIZE;

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        int order = ((BytesColumn) left).length(leftRow) - ((BytesColumn) right).length(rightRow);
        return order != 0 ? order : left.compareExact(leftRow, right, rightRow);
    }

    /** The length, and then half a byte for each digit. Anything else ranks below or above all digits, and ends it. */
    @Override
    public long prefix(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        if (values.length(row) >= LONGEST) {
            return (long) LONGEST << LENGTH_SHIFT;
        }
        long prefix = (long) values.length(row) << LENGTH_SHIFT;
        int shift = LENGTH_SHIFT - DIGIT_BITS;
        for (int at = values.start(row); at < values.end(row) && shift >= 0; at++, shift -= DIGIT_BITS) {
            int digit = (values.bytes()[at] & 0xFF) - '0';
            if (digit < 0 || digit > 9) {
                return digit < 0 ? prefix : prefix | 11L << shift;
            }
            prefix |= (digit + 1L) << shift;
        }
        return prefix;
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
