package dev.freshet.store.source;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The form of one mirror's operations in a log entry: a batch, in the order in which they happened, with a text column
 * for each column of the mirror's table, then three of layout LONG: the member (the leaf table's id), the operation, and
 * the position (the commit position of its transaction). Its diffs are all 1. These numbers are stored.
 */
public final class Operations {
    /** The new row. */
    public static final long INSERT = 1;

    /** The old key, or the whole old row if the table has no key. */
    public static final long DELETE = 2;

    /** The new row. Its key is unchanged, unless it follows an {@link #UPDATE_FROM}. */
    public static final long UPDATE = 3;

    /** The old key or the whole old row. Its {@link #UPDATE} is the next row of the same batch. */
    public static final long UPDATE_FROM = 4;

    /** Every row of the member goes. The text columns are NULL. */
    public static final long TRUNCATE = 5;

    /** A value that is this one byte, which no UTF-8 text holds, is the same as in the old row. */
    public static final byte UNCHANGED = (byte) 0xFF;

    private Operations() {}

    /** The types of a batch of operations on a table of {@code width} columns. */
    public static List<Type> types(int width) {
        List<Type> types = new ArrayList<>(Collections.nCopies(width, Type.TEXT));
        types.addAll(Collections.nCopies(3, Type.BIGINT));
        return List.copyOf(types);
    }

    public static LongColumn members(Batch batch) {
        return (LongColumn) batch.column(batch.width() - 3);
    }

    public static LongColumn operations(Batch batch) {
        return (LongColumn) batch.column(batch.width() - 2);
    }

    public static LongColumn positions(Batch batch) {
        return (LongColumn) batch.column(batch.width() - 1);
    }

    public static boolean isUnchanged(BytesColumn column, int row) {
        return column.length(row) == 1 && column.bytes()[column.start(row)] == UNCHANGED && !column.isNull(row);
    }
}
