package dev.freshet.transform.mirror;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.List;

/**
 * A stretch of operations with no TRUNCATE among them.
 *
 * @param rows in the mirror's columns, with every value of the mirror's key spelled out
 * @param kinds for each row, one of the {@link Operations}
 */
record RowChanges(Batch rows, long[] kinds) {
    static final String MISSING_ROW = "changed a row that the copy lacks";

    static RowChanges of(Mirror mirror, Batch operations) {
        long[] kinds = Operations.operations(operations).values();
        List<Column> columns = new ArrayList<>(operations.columns().subList(0, mirror.memberColumn() + 1));
        for (int column : mirror.key()) {
            if (columns.get(column) instanceof BytesColumn values && anyUnchanged(values)) {
                columns.set(column, spellOut(values, kinds));
            }
        }
        return new RowChanges(operations.withColumns(columns), kinds);
    }

    static boolean anyUnchanged(BytesColumn values) {
        for (int row = 0; row < values.size(); row++) {
            if (Operations.isUnchanged(values, row)) {
                return true;
            }
        }
        return false;
    }

    boolean removes(int row) {
        return kinds[row] == Operations.DELETE
                || kinds[row] == Operations.UPDATE_FROM
                || kinds[row] == Operations.REMOVE;
    }

    /** Whether an operation comes from an upstream that does not know if its key has a row. */
    boolean isBlind(int row) {
        return kinds[row] == Operations.PUT || kinds[row] == Operations.REMOVE;
    }

    /** Whether a row is the second half of an update that named its old row. */
    boolean followsOldRow(int row) {
        return followsOldRow(kinds, row);
    }

    private static boolean followsOldRow(long[] kinds, int row) {
        return row > 0 && kinds[row - 1] == Operations.UPDATE_FROM;
    }

    /** An upstream that leaves a long key out of a new row sends it in the old one. */
    private static Column spellOut(BytesColumn values, long[] kinds) {
        int[] origins = new int[values.size()];
        for (int row = 0; row < origins.length; row++) {
            boolean unchanged = Operations.isUnchanged(values, row);
            if (unchanged && !followsOldRow(kinds, row)) {
                throw new IllegalArgumentException("an operation does not say which row it changes");
            }
            origins[row] = unchanged ? row - 1 : row;
        }
        return values.gather(origins, origins.length);
    }
}
