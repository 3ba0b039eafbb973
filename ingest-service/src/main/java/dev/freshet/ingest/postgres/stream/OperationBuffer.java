package dev.freshet.ingest.postgres.stream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One mirror's operations that have not been handed on, in the change log's form. */
final class OperationBuffer {
    private static final int FIRST_CAPACITY = 16;

    private final BytesColumn.Builder[] values;
    private final int overheadBytes;
    private LongColumn.Builder members = new LongColumn.Builder(FIRST_CAPACITY);
    private LongColumn.Builder operations = new LongColumn.Builder(FIRST_CAPACITY);
    private LongColumn.Builder positions = new LongColumn.Builder(FIRST_CAPACITY);

    OperationBuffer(int width) {
        values = new BytesColumn.Builder[width];
        Arrays.setAll(values, index -> new BytesColumn.Builder(FIRST_CAPACITY));
        overheadBytes = width * Integer.BYTES + 4 * Long.BYTES;
    }

    boolean isEmpty() {
        return operations.size() == 0;
    }

    /** Appends the values at some places of a tuple, and returns about how much memory that took. */
    long append(long operation, Message message, Tuple tuple, int[] places, long member, long position) {
        long bytes = overheadBytes;
        for (int column = 0; column < values.length; column++) {
            bytes += tuple.copy(message, places[column], values[column]);
        }
        endRow(operation, member, position);
        return bytes;
    }

    long appendTruncate(long member, long position) {
        for (BytesColumn.Builder column : values) {
            column.appendNull();
        }
        endRow(Operations.TRUNCATE, member, position);
        return overheadBytes;
    }

    Batch take() {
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

    private void endRow(long operation, long member, long position) {
        members.appendLong(member);
        operations.appendLong(operation);
        positions.appendLong(position);
    }
}
