package dev.freshet.transform.mirror;

import dev.freshet.columns.sort.Pins;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunWriter;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replays operations on a table with a key. Each key that they touch gets a slot, in the key's order. The replay moves
 * only numbers between slots, and values are copied once, for the rows that differ at its end.
 *
 * <p>A <i>version</i> names a row: an operation's position if it is not negative, otherwise {@link #stored} of a slot.
 */
final class KeyedReplay {
    private static final int ABSENT = Integer.MIN_VALUE;

    private final Mirror mirror;
    private final RowOrder order;
    private final RowChanges changes;
    private final Batch rows;
    private final boolean leavesValuesOut;

    // By operation: its slot, and for an update the version that it replaced.
    private final int[] slots;
    private final int[] replaced;

    // By slot: where the mirror holds its row, if it has one, and its version now.
    private final @Nullable Batch[] storedBatches;
    private final int[] storedRows;
    private final int[] versions;
    private int slotCount;

    private final Splicer output;
    private final RunWriter emitted;

    private KeyedReplay(Mirror mirror, RowOrder order, RowChanges changes) {
        this.mirror = mirror;
        this.order = order;
        this.changes = changes;
        rows = changes.rows();
        leavesValuesOut = rows.columns().stream()
                .anyMatch(column -> column instanceof BytesColumn values && RowChanges.anyUnchanged(values));
        slots = new int[rows.size()];
        replaced = new int[rows.size()];
        storedBatches = new Batch[rows.size()];
        storedRows = new int[rows.size()];
        versions = new int[rows.size()];
        output = new Splicer(order.types());
        emitted = new RunWriter(order);
    }

    static Run netChange(Mirror mirror, Trace contents, RowChanges changes) {
        KeyedReplay replay = new KeyedReplay(mirror, contents.order(), changes);
        replay.findStoredRows(contents.cursor());
        replay.replay();
        return replay.difference();
    }

    private void findStoredRows(TraceCursor cursor) {
        Batch keys = rows.project(order.key());
        Pins pins = new Pins();
        int copiedSlots = 0;
        int previous = -1;
        for (int row : order.sortByKey(rows)) {
            if (previous < 0 || order.compareKeys(keys.width(), rows, previous, rows, row) != 0) {
                int slot = slotCount++;
                versions[slot] = ABSENT;
                cursor.seek(keys, row);
                if (cursor.next()) {
                    storedBatches[slot] = cursor.batch();
                    storedRows[slot] = cursor.row();
                    versions[slot] = stored(slot);
                }
                if (pins.areDue()) {
                    copyStoredRows(copiedSlots);
                    copiedSlots = slotCount;
                }
            }
            slots[row] = slotCount - 1;
            previous = row;
        }
    }

    /** Lets go of the mirror's chunks, for the slots from one on. */
    private void copyStoredRows(int from) {
        BatchBuilder builder = new BatchBuilder(order.types(), slotCount - from);
        for (int slot = from; slot < slotCount; slot++) {
            Batch stored = storedBatches[slot];
            if (stored != null) {
                builder.append(stored, storedRows[slot], 1);
                storedRows[slot] = builder.size() - 1;
            }
        }
        Batch copies = builder.build();
        for (int slot = from; slot < slotCount; slot++) {
            storedBatches[slot] = storedBatches[slot] == null ? null : copies;
        }
    }

    private void replay() {
        int removed = ABSENT;
        for (int row = 0; row < rows.size(); row++) {
            int slot = slots[row];
            int before = versions[slot];
            boolean moved = changes.followsOldRow(row);
            boolean arrives = moved || changes.kinds()[row] == Operations.INSERT;
            if (arrives != (before == ABSENT) && !changes.isBlind(row)) {
                String change = arrives ? "added a row that the copy already has" : RowChanges.MISSING_ROW;
                throw new DivergenceException(mirror, change, rows, row);
            }
            if (changes.removes(row)) {
                removed = before;
                versions[slot] = ABSENT;
            } else {
                replaced[row] = moved ? removed : before;
                versions[slot] = row;
            }
        }
    }

    private Run difference() {
        for (int slot = 0; slot < slotCount; slot++) {
            int version = versions[slot];
            if (version == ABSENT) {
                emitStored(slot);
            } else if (leavesValuesOut && isPartial(version)) {
                emitReplacement(slot, copyWhole(version), 0);
            } else {
                emitReplacement(slot, rows, version);
            }
        }
        if (!output.isEmpty()) {
            emitted.addSorted(output.take());
        }
        return emitted.finish();
    }

    /** Emits a slot's two rows in the mirror's order, so that the result needs no sorting. */
    private void emitReplacement(int slot, Batch batch, int row) {
        Batch old = storedBatches[slot];
        int comparison = old == null ? 1 : order.compare(old, storedRows[slot], batch, row);
        if (comparison < 0) {
            emitStored(slot);
            emit(batch, row, 1);
        } else if (comparison > 0) {
            emit(batch, row, 1);
            emitStored(slot);
        }
    }

    private void emitStored(int slot) {
        Batch old = storedBatches[slot];
        if (old != null) {
            emit(old, storedRows[slot], -1);
        }
    }

    private void emit(Batch batch, int row, long diff) {
        output.add(batch, row, diff);
        if (output.isFull()) {
            emitted.addSorted(output.take());
        }
    }

    private boolean isPartial(int row) {
        for (int column = 0; column < rows.width(); column++) {
            if (isUnchanged(column, row)) {
                return true;
            }
        }
        return false;
    }

    /** An operation's row, with each value that it left out taken from the last version that had it. */
    private Batch copyWhole(int row) {
        List<Column> columns = new ArrayList<>(rows.width());
        for (int column = 0; column < rows.width(); column++) {
            int version = row;
            while (version >= 0 && isUnchanged(column, version)) {
                version = replaced[version];
            }
            if (version == ABSENT) {
                throw new DivergenceException(mirror, "added a row without all its values", rows, row);
            }
            Batch origin = version >= 0 ? rows : Objects.requireNonNull(storedBatches[stored(version)]);
            int position = version >= 0 ? version : storedRows[stored(version)];
            columns.add(origin.column(column).copyRange(position, position + 1));
        }
        return Batch.inserting(columns, 1);
    }

    private boolean isUnchanged(int column, int row) {
        return rows.column(column) instanceof BytesColumn values && Operations.isUnchanged(values, row);
    }

    /** The version of the row that the mirror holds for a slot. It is its own inverse. */
    private static int stored(int slot) {
        return ~slot;
    }
}
