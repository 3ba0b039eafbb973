package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stays on the heap of a spilled chunk, so that seeks and merges can pass it unread.
 *
 * @param ends the first and the last row, of which only the columns of the order's first {@code terms} mean anything.
 *     Those are the key's, or all if there is no key, as far as their values are short.
 */
record Summary(Batch ends, int terms, @Nullable KeyFilter filter, long diffSum, long retainedBytes) {
    private static final Column OMITTED = LongColumn.of(0, 0);

    /** The chunk's handle, its page and this, besides their arrays. */
    private static final int OBJECT_BYTES = 512;

    private static final int COLUMN_BYTES = 64;
    private static final int MOST_VALUE_BYTES = 1024;

    static Summary of(RowOrder order, Batch rows, boolean withFilter) {
        int[] ends = {0, rows.size() - 1};
        List<Column> columns = new ArrayList<>(Collections.nCopies(rows.width(), OMITTED));
        long bytes = OBJECT_BYTES + (long) Integer.BYTES * rows.width();
        int wanted = order.key().isEmpty() ? order.terms.length : order.key().size();
        int terms = 0;
        for (long room = MOST_VALUE_BYTES; terms < wanted; terms++) {
            Column values = rows.column(order.terms[terms].column).gather(ends, ends.length);
            room -= values.retainedBytes() + COLUMN_BYTES;
            if (room < 0) {
                break;
            }
            columns.set(order.terms[terms].column, values);
            bytes += values.retainedBytes() + COLUMN_BYTES;
        }
        KeyFilter filter = withFilter && order.hasPlainKey() ? new KeyFilter(rows.project(order.key())) : null;
        return new Summary(
                Batch.inserting(columns, ends.length),
                terms,
                filter,
                rows.diffSum(),
                bytes + (filter == null ? 0 : filter.retainedBytes()));
    }
}
