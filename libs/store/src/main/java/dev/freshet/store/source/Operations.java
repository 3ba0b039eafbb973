package dev.freshet.store.source;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    /** The new row, in place of any row that has its key. Only for a table with a key, and with no value left out. */
    public static final long PUT = 6;

    /** A key whose row goes, if there is one. Only for a table with a key. */
    public static final long REMOVE = 7;

    /** A value that is this one byte, which no UTF-8 text holds, is the same as in the old row. */
    public static final byte UNCHANGED = (byte) 0xFF;

    /**
     * A value that starts with this byte, which no UTF-8 text holds either, could not be read upstream. Its row is an
     * error in every subsource, and the rest of the row's last such value is the message.
     */
    public static final byte UNREADABLE = (byte) 0xFE;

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

    public static boolean isUnreadable(BytesColumn column, int row) {
        return column.length(row) > 0 && column.bytes()[column.start(row)] == UNREADABLE && !column.isNull(row);
    }

    /** A value that is not NULL, without its mark if it is {@link #UNREADABLE}. */
    public static String copyText(BytesColumn column, int row) {
        int mark = isUnreadable(column, row) ? 1 : 0;
        return new String(column.bytes(), column.start(row) + mark, column.length(row) - mark, UTF_8);
    }

    public static boolean isUnchanged(BytesColumn column, int row) {
        return column.length(row) == 1 && column.bytes()[column.start(row)] == UNCHANGED && !column.isNull(row);
    }
}
