package dev.freshet.columns.vector;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sequence of values in one layout. It does not know its SQL type.
 *
 * <p>Arrays are shared, never copied: whoever hands one to a constructor, or gets one from an accessor, must not write
 * to it. They may be longer than {@link #size()}. What they hold at a NULL is unspecified.
 */
public abstract sealed class Column permits LongColumn, BytesColumn, NumericColumn {
    final int size;
    final boolean @Nullable [] nulls;

    Column(int size, boolean @Nullable [] nulls) {
        this.size = size;
        this.nulls = nulls;
    }

    public final int size() {
        return size;
    }

    public final boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** The null mask. Its absence promises that no value is NULL; its presence promises nothing. */
    public final boolean @Nullable [] nulls() {
        return nulls;
    }

    /** The values at the first {@code count} of {@code rows}, in that order. A negative row gives NULL. */
    public final Column gather(int[] rows, int count) {
        ColumnBuilder builder = newBuilder(count);
        builder.appendRows(this, rows, 0, count);
        return builder.build();
    }

    public final Column copyRange(int from, int to) {
        ColumnBuilder builder = newBuilder(to - from);
        builder.appendRange(this, from, to);
        return builder.build();
    }

    /** One or more columns of one layout, end to end. */
    public static Column join(List<Column> pieces) {
        ColumnBuilder out =
                pieces.get(0).newBuilder(pieces.stream().mapToInt(Column::size).sum());
        if (out instanceof BytesColumn.Builder bytes) {
            bytes.reserveBytes(pieces.stream()
                    .map(BytesColumn.class::cast)
                    .mapToLong(piece -> piece.start(piece.size) - piece.start(0))
                    .sum());
        }
        pieces.forEach(piece -> out.appendRange(piece, 0, piece.size));
        return out.build();
    }

    /** The value at {@code row}, {@code count} times. */
    public final Column repeat(int row, int count) {
        int[] rows = new int[count];
        Arrays.fill(rows, row);
        return gather(rows, count);
    }

    /**
     * A total order in which only identical values are equal, with NULL last. It tells {@code 1.0} from {@code 1.00},
     * and is not SQL's order.
     */
    public final int compareExact(int row, Column other, int otherRow) {
        boolean isNull = isNull(row);
        boolean otherIsNull = other.isNull(otherRow);
        return isNull || otherIsNull ? Boolean.compare(isNull, otherIsNull) : compareValues(row, other, otherRow);
    }

    abstract int compareValues(int row, Column other, int otherRow);

    /** An empty builder of this column's layout. */
    public abstract ColumnBuilder newBuilder(int expectedSize);

    /** Roughly the heap that this column keeps alive. */
    public abstract long retainedBytes();

    final long maskBytes() {
        return nulls == null ? 0 : nulls.length;
    }
}
