package dev.freshet.columns.sort;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One step of comparing two rows: a column, in SQL's order or in the exact one. */
final class Term {
    final int column;
    final boolean nullsFirst;
    private final boolean descending;
    private final Layout layout;
    /** Absent for the exact order, which is also SQL's for the commonest keys and spares them a virtual call. */
    private final @Nullable ValueOrder sqlOrder;

    private Term(SortKey key, Type type, @Nullable ValueOrder sqlOrder) {
        this.column = key.column();
        this.nullsFirst = key.nullsFirst();
        this.descending = key.descending();
        this.layout = type.layout();
        this.sqlOrder = sqlOrder;
    }

    static Term exact(int column, Type type) {
        return new Term(SortKey.ascending(column), type, null);
    }

    static Term sql(SortKey key, Type type) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TEXT, VARCHAR, BYTEA, UUID ->
                new Term(key, type, null);
            default -> new Term(key, type, ValueOrder.of(type));
        };
    }

    boolean isExact() {
        return sqlOrder == null;
    }

    boolean equalMeansIdentical() {
        return sqlOrder == null || sqlOrder.equalMeansIdentical();
    }

    int compare(Column left, int leftRow, Column right, int rightRow) {
        boolean leftIsNull = left.isNull(leftRow);
        boolean rightIsNull = right.isNull(rightRow);
        if (leftIsNull || rightIsNull) {
            return nullsFirst ? Boolean.compare(rightIsNull, leftIsNull) : Boolean.compare(leftIsNull, rightIsNull);
        }
        int order;
        if (sqlOrder != null) {
            order = sqlOrder.compare(left, leftRow, right, rightRow);
        } else if (left instanceof LongColumn longs) {
            order = Long.compare(longs.get(leftRow), ((LongColumn) right).get(rightRow));
        } else {
            order = left.compareExact(leftRow, right, rightRow);
        }
        return descending ? -Integer.signum(order) : order;
    }

    /** A column's values, if comparing them as longs is all that this term does. */
    long @Nullable [] plainLongs(Column values) {
        return sqlOrder == null && !descending && values.nulls() == null && values instanceof LongColumn longs
                ? longs.values()
                : null;
    }

    /** Whether values with equal prefixes are equal. */
    boolean prefixDecides() {
        return sqlOrder == null ? layout == Layout.LONG : sqlOrder.prefixDecides();
    }

    /** Whether values that tie on a prefix can be told apart by the prefix of their later bytes. */
    boolean isBytewise() {
        return sqlOrder == null && layout == Layout.BYTES;
    }

    /** A signed long that never contradicts {@link #compare}, among values whose first bytes are the same. */
    long prefix(Column values, int row, int skippedBytes) {
        long prefix;
        if (sqlOrder != null) {
            prefix = sqlOrder.prefix(values, row);
        } else if (values instanceof LongColumn longs) {
            prefix = longs.get(row);
        } else if (values instanceof BytesColumn bytes) {
            prefix = bytes.prefix(bytes.start(row) + skippedBytes, bytes.end(row));
        } else {
            prefix = numericPrefix((NumericColumn) values, row);
        }
        return descending ? ~prefix : prefix;
    }

    /** The exact order goes by scale, then by digits, which are clamped to the 56 bits that remain. */
    private static long numericPrefix(NumericColumn values, int row) {
        long half = 1L << 55;
        long digits = values.isNarrow(row) ? Math.max(-half, Math.min(half - 1, values.unscaled()[row])) : 0;
        return ((long) values.scales()[row] << 56) | (digits + half);
    }
}
