package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact sums of one or two columns, of their squares and of their product, from which variances and regressions
 * follow. Being exact, they lose no digits when they are subtracted from each other, or when a huge value leaves.
 */
abstract sealed class Moments extends Accumulator permits Variance, Regression {
    private static final MathContext FINER_THAN_DOUBLE = new MathContext(40);

    final NumberSum[] sums;
    /** That of columns {@code i} and {@code j} is at {@code i + j}. */
    private final Products[] products;

    Moments(Type type, int columnCount) {
        sums = new NumberSum[columnCount];
        products = new Products[2 * columnCount - 1];
        Arrays.setAll(sums, column -> NumberSum.of(type));
        Arrays.setAll(products, index -> new Products(type));
    }

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        int last = sums.length - 1;
        List<Column> second = arguments.subList(last, last + 1);
        for (int row = from; row < to; row++) {
            if (arguments.get(0).isNull(row) || arguments.get(last).isNull(row)) {
                continue;
            }
            for (int column = 0; column <= last; column++) {
                sums[column].add(column == 0 ? arguments : second, row, row + 1, groups, diffs);
            }
            for (int index = 0; index < products.length; index++) {
                products[index].add(
                        arguments.get(index / 2), arguments.get((index + 1) / 2), row, groups[row], diffs[row]);
            }
        }
    }

    @Override
    void write(int group, BytesColumn.Builder out) {
        for (NumberSum sum : sums) {
            sum.write(group, out);
        }
        for (Products sum : products) {
            sum.write(group, out);
        }
    }

    @Override
    void read(int group, PackedState in, long copies) {
        for (NumberSum sum : sums) {
            sum.read(group, in, copies);
        }
        for (Products sum : products) {
            sum.read(group, in, copies);
        }
    }

    @Override
    long count(int group) {
        return sums[0].count(group);
    }

    /** {@code n * sum(x * y) - sum(x) * sum(y)}; null if a value is NaN or infinite. */
    @Nullable
    BigDecimal copySpread(int group, int x, int y) {
        BigDecimal left = sums[x].copyExact(group);
        BigDecimal right = x == y ? left : sums[y].copyExact(group);
        if (left == null || right == null) {
            return null;
        }
        return products[x + y]
                .copySum(group)
                .multiply(BigDecimal.valueOf(count(group)))
                .subtract(left.multiply(right));
    }

    /** The sum of the products of two columns' distances from their means, rounded once. */
    double deviations(int group, int x, int y) {
        BigDecimal spread = copySpread(group, x, y);
        return spread == null
                ? Double.NaN
                : checked(spread.divide(BigDecimal.valueOf(count(group)), FINER_THAN_DOUBLE)
                        .doubleValue());
    }
}
