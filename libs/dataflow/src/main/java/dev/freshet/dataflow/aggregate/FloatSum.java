package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums floats exactly and rounds once, so the result does not depend on the order of the rows or on those that left. A
 * sum is a double, plus a second that holds the first's rounding errors, plus whatever that one had to round.
 */
final class FloatSum extends NumberSum {
    private static final int FINITE = 0;
    private static final int NAN = 1;
    private static final int POSITIVE_INFINITY = 2;
    private static final int NEGATIVE_INFINITY = 3;
    /** The sum of nothing but negative zeros is negative. */
    private static final int NEGATIVE_ZERO = 4;

    private final boolean isReal;
    private final Remainders remainders = new Remainders();
    /** Two for each group. */
    private double[] parts = new double[2];

    FloatSum(Type type) {
        this.isReal = type.kind() == Kind.REAL;
    }

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        Column values = arguments.get(0);
        LongColumn floats = (LongColumn) values;
        for (int row = from; row < to; row++) {
            if (!values.isNull(row)) {
                double value = floats.getDouble(row);
                int label = label(value);
                tallies.count(groups[row], label, diffs[row]);
                if (label == FINITE) {
                    addCopies(groups[row], value, diffs[row]);
                }
            }
        }
    }

    @Override
    void write(int group, BytesColumn.Builder out) {
        super.write(group, out);
        reserve(group);
        // Reversed, a round number's trailing zeros take no room.
        PackedState.writeLong(Long.reverseBytes(Double.doubleToRawLongBits(parts[2 * group])), out);
        PackedState.writeLong(Long.reverseBytes(Double.doubleToRawLongBits(parts[2 * group + 1])), out);
        remainders.write(group, out);
    }

    @Override
    void read(int group, PackedState in, long copies) {
        super.read(group, in, copies);
        addCopies(group, Double.longBitsToDouble(Long.reverseBytes(in.readLong())), copies);
        addCopies(group, Double.longBitsToDouble(Long.reverseBytes(in.readLong())), copies);
        remainders.read(group, in, copies);
    }

    @Override
    void appendSum(int group, ColumnBuilder out) {
        boolean isNegativeZero = tallies.countOf(tallies.find(group, NEGATIVE_ZERO)) == count(group);
        double sum = isNegativeZero ? -0.0 : sum(group);
        ((LongColumn.Builder) out).appendDouble(isReal && Double.isFinite(sum) ? checked((float) sum) : sum);
    }

    @Override
    void appendAverage(int group, ColumnBuilder out) {
        ((LongColumn.Builder) out).appendDouble(sum(group) / count(group));
    }

    @Override
    @Nullable
    BigDecimal copyExact(int group) {
        boolean special = tallies.has(group, NAN)
                || tallies.has(group, POSITIVE_INFINITY)
                || tallies.has(group, NEGATIVE_INFINITY);
        return special ? null : copyFinite(group);
    }

    double sum(int group) {
        boolean positive = tallies.has(group, POSITIVE_INFINITY);
        boolean negative = tallies.has(group, NEGATIVE_INFINITY);
        if (tallies.has(group, NAN) || (positive && negative)) {
            return Double.NaN;
        }
        if (positive || negative) {
            return positive ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        reserve(group);
        return checked(
                remainders.of(group) == null
                        ? parts[2 * group] + parts[2 * group + 1]
                        : copyFinite(group).doubleValue());
    }

    private BigDecimal copyFinite(int group) {
        reserve(group);
        return remainders.orZero(group).add(new BigDecimal(parts[2 * group])).add(new BigDecimal(parts[2 * group + 1]));
    }

    private static int label(double value) {
        if (Double.isFinite(value)) {
            return Double.doubleToRawLongBits(value) == Long.MIN_VALUE ? NEGATIVE_ZERO : FINITE;
        }
        return Double.isNaN(value) ? NAN : value > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY;
    }

    /** Doubling is exact, so many copies are added as one term for each bit of their number. */
    private void addCopies(int group, double value, long copies) {
        if (!Double.isFinite(value * copies * 2)) {
            remainders.add(group, new BigDecimal(value), copies);
            return;
        }
        reserve(group);
        double term = copies < 0 ? -value : value;
        for (long bits = copies < 0 ? -copies : copies; bits != 0; bits >>>= 1, term *= 2) {
            if ((bits & 1) != 0) {
                double lost = addToPart(2 * group + 1, addToPart(2 * group, term));
                if (lost != 0) {
                    remainders.add(group, new BigDecimal(lost), 1);
                }
            }
        }
    }

    /** Returns exactly what the part could not take, by Knuth's two-sum. */
    private double addToPart(int index, double term) {
        double part = parts[index];
        double sum = part + term;
        double takenTerm = sum - part;
        double error = (part - (sum - takenTerm)) + (term - takenTerm);
        if (!Double.isFinite(error)) {
            return term;
        }
        parts[index] = sum;
        return error;
    }

    private void reserve(int group) {
        if (2 * group >= parts.length) {
            parts = Arrays.copyOf(parts, 4 * group);
        }
    }
}
