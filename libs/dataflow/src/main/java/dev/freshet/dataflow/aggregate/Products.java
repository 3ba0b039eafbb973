package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;

/** The exact sum of the products of two columns of one type, which may be the same column. */
final class Products {
    private final boolean floats;
    /** The products that fit a long, by their scale. */
    private final Tallies narrow = new Tallies();

    private final Remainders wide = new Remainders();

    Products(Type type) {
        floats = type.kind() == Kind.REAL || type.kind() == Kind.DOUBLE;
    }

    /** Adds the product of two values that are not NULL, unless one is NaN or infinite. */
    void add(Column left, Column right, int row, int group, long copies) {
        if (left instanceof NumericColumn first && right instanceof NumericColumn second) {
            if (first.isNarrow(row) && second.isNarrow(row)) {
                addNarrow(
                        first.unscaled()[row],
                        second.unscaled()[row],
                        first.scales()[row] + second.scales()[row],
                        group,
                        copies);
            } else if (first.isFinite(row) && second.isFinite(row)) {
                wide.add(group, first.copyDecimal(row).multiply(second.copyDecimal(row)), copies);
            }
        } else if (floats) {
            double first = ((LongColumn) left).getDouble(row);
            double second = ((LongColumn) right).getDouble(row);
            if (Double.isFinite(first) && Double.isFinite(second)) {
                wide.add(group, new BigDecimal(first).multiply(new BigDecimal(second)), copies);
            }
        } else {
            addNarrow(((LongColumn) left).get(row), ((LongColumn) right).get(row), 0, group, copies);
        }
    }

    void write(int group, BytesColumn.Builder out) {
        narrow.write(group, out);
        wide.write(group, out);
    }

    void read(int group, PackedState in, long copies) {
        narrow.read(group, in, copies);
        wide.read(group, in, copies);
    }

    /** Its scale may be that of a product that has left. */
    BigDecimal copySum(int group) {
        BigDecimal sum = wide.orZero(group);
        for (int entry = narrow.first(group); entry != Tallies.NONE; entry = narrow.next(entry)) {
            sum = sum.add(narrow.copyDecimal(entry));
        }
        return sum;
    }

    private void addNarrow(long left, long right, int scale, int group, long copies) {
        long product = left * right;
        if (Math.multiplyHigh(left, right) == product >> (Long.SIZE - 1)) {
            narrow.add(group, scale, product, copies);
        } else {
            wide.add(group, BigDecimal.valueOf(left, scale).multiply(BigDecimal.valueOf(right)), copies);
        }
    }
}
