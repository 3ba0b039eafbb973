package dev.freshet.ingest.upstream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One mirror's operations that have not been handed on, in the change log's form. */
public final class OperationBuffer {
    /** With this much collected for all its mirrors, a stream stops at the next commit. */
    public static final long FULL_BYTES =
            Math.max(2 << 20, Math.min(6 << 20, Runtime.getRuntime().maxMemory() / 128));

    /** With this much, it stops inside a transaction, which is then handed on in pieces. */
    public static final long PIECE_BYTES = FULL_BYTES + (2 << 20);

    private static final int FIRST_CAPACITY = 16;

    private final BytesColumn.Builder[] values;
    private final int overheadBytes;
    private LongColumn.Builder members = new LongColumn.Builder(FIRST_CAPACITY);
    private LongColumn.Builder operations = new LongColumn.Builder(FIRST_CAPACITY);
    private LongColumn.Builder positions = new LongColumn.Builder(FIRST_CAPACITY);

    public OperationBuffer(int width) {
        values = new BytesColumn.Builder[width];
        Arrays.setAll(values, index -> new BytesColumn.Builder(FIRST_CAPACITY));
        overheadBytes = width * Integer.BYTES + 4 * Long.BYTES;
    }

    public boolean isEmpty() {
        return operations.size() == 0;
    }

    /** Where a column's next value goes. */
    public BytesColumn.Builder values(int column) {
        return values[column];
    }

    public long appendTruncate(long member, long position) {
        for (BytesColumn.Builder column : values) {
            column.appendNull();
        }
        return endRow(Operations.TRUNCATE, member, position);
    }

    public Batch take() {
        int size = operations.size();
        List<Column> columns = new ArrayList<>(values.length + 3);
        for (int column = 0; column < values.length; column++) {
            columns.add(values[column].build());
            values[column] = new BytesColumn.Builder(FIRST_CAPACITY);
        }
        columns.add(members.build());
        columns.add(operations.build());
        columns.add(positions.build());
        members = new LongColumn.Builder(FIRST_CAPACITY);
        operations = new LongColumn.Builder(FIRST_CAPACITY);
        positions = new LongColumn.Builder(FIRST_CAPACITY);
        return Batch.inserting(columns, size);
    }

    /** Ends a row whose values are in place, and returns about how much memory it takes besides them. */
    public long endRow(long operation, long member, long position) {
        members.appendLong(member);
        operations.appendLong(operation);
        positions.appendLong(position);
        return overheadBytes;
    }
}
