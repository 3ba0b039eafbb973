package dev.freshet.dataflow.partition;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.List;

/**
 * Picks each row's subtask, the same in every process. Keys that SQL finds equal get the same one, whatever their types'
 * modifiers, as 1.0 and 1.00 do. The order of the key's columns does not matter.
 */
final class KeyHash {
    private static final long NULL = 0x6e75_6c6cL;
    private static final long ODD = 0x9e37_79b9_7f4a_7c15L;

    private interface ValueHash {
        long of(Column column, int row);
    }

    private final List<Integer> key;
    private final List<ValueHash> hashes;

    KeyHash(List<Type> types, List<Integer> key) {
        this.key = key;
        this.hashes = key.stream()
                .map(column -> of(types.get(column).unconstrained()))
                .toList();
    }

    int[] subtasks(Batch batch, int parallelism) {
        long[] sums = new long[batch.size()];
        for (int index = 0; index < key.size(); index++) {
            Column column = batch.column(key.get(index));
            ValueHash hash = hashes.get(index);
            for (int row = 0; row < sums.length; row++) {
                sums[row] += mix(column.isNull(row) ? NULL : hash.of(column, row));
            }
        }
        int[] subtasks = new int[sums.length];
        for (int row = 0; row < sums.length; row++) {
            subtasks[row] = (int) (((mix(sums[row]) >>> Integer.SIZE) * parallelism) >>> Integer.SIZE);
        }
        return subtasks;
    }

    private static ValueHash of(Type type) {
        // Trailing spaces do not count in the one, nor a number's trailing zeros in the other.
        if (type.kind() == Kind.CHAR) {
            return (column, row) -> ofBytes((BytesColumn) column, row, ' ', ' ');
        } else if (type.kind() == Kind.JSONB) {
            return (column, row) -> ofBytes((BytesColumn) column, row, '0', '.');
        }
        ValueOrder order = ValueOrder.of(type);
        return type.layout() == Layout.BYTES && order.equalMeansIdentical() && !order.prefixDecides()
                ? (column, row) -> ofBytes((BytesColumn) column, row, Integer.MAX_VALUE, Integer.MAX_VALUE)
                : order::prefix;
    }

    private static long ofBytes(BytesColumn column, int row, int ignored, int alsoIgnored) {
        byte[] bytes = column.bytes();
        long hash = 0;
        for (int at = column.start(row), end = column.end(row); at < end; at++) {
            if (bytes[at] != ignored && bytes[at] != alsoIgnored) {
                hash = (hash + bytes[at] + 1) * ODD;
            }
        }
        return hash;
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 31)) * ODD;
        mixed = (mixed ^ (mixed >>> 29)) * ODD;
        return mixed ^ (mixed >>> 32);
    }
}
