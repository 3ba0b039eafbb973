package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.Arrays;
import java.util.List;

/** Counts, for each bit of a boolean or an integer, the values in which it is set. */
final class Bits extends Accumulator {
    private final int width;
    /** {@code width} for each group. */
    private long[] ones = {};

    Bits(Type type) {
        width = switch (type.kind()) {
            case BOOLEAN -> 1;
            case SMALLINT -> Short.SIZE;
            case INTEGER -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    @Override
    void add(List<Column> arguments, int from, int to, int[] groups, long[] diffs) {
        LongColumn values = (LongColumn) arguments.get(0);
        long mask = -1L >>> (Long.SIZE - width);
        for (int row = from; row < to; row++) {
            if (!values.isNull(row)) {
                tallies.count(groups[row], 0, diffs[row]);
                int start = reserve(groups[row]);
                for (long bits = values.get(row) & mask; bits != 0; bits &= bits - 1) {
                    ones[start + Long.numberOfTrailingZeros(bits)] += diffs[row];
                }
            }
        }
    }

    @Override
    void write(int group, BytesColumn.Builder out) {
        super.write(group, out);
        int start = reserve(group);
        int used = width;
        while (used > 0 && ones[start + used - 1] == 0) {
            used--;
        }
        PackedState.writeLong(used, out);
        for (int bit = 0; bit < used; bit++) {
            PackedState.writeLong(ones[start + bit], out);
        }
    }

    @Override
    void read(int group, PackedState in, long copies) {
        super.read(group, in, copies);
        int start = reserve(group);
        long used = in.readLong();
        for (int bit = 0; bit < used; bit++) {
            ones[start + bit] += in.readLong() * copies;
        }
    }

    @Override
    void appendOfValues(AggregateFunction function, int group, ColumnBuilder out) {
        int start = reserve(group);
        long count = count(group);
        long bits = 0;
        for (int bit = 0; bit < width; bit++) {
            boolean set = switch (function) {
                case BOOL_AND, BIT_AND -> ones[start + bit] == count;
                case BOOL_OR, BIT_OR -> ones[start + bit] > 0;
                default -> ones[start + bit] % 2 != 0;
            };
            bits |= set ? 1L << bit : 0;
        }
        int unused = width == 1 ? 0 : Long.SIZE - width;
        ((LongColumn.Builder) out).appendLong((bits << unused) >> unused);
    }

    /** Returns where the group's counts start. */
    private int reserve(int group) {
        if (group * width >= ones.length) {
            ones = Arrays.copyOf(ones, (2 * group + 1) * width);
        }
        return group * width;
    }
}
