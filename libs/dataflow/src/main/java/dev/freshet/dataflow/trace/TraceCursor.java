package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunCursor;
import dev.freshet.columns.vector.Batch;
import java.util.List;

/**
 * Reads the consolidated rows of one key after another. It only moves forward, so each key must be greater than the
 * last. Probes have a column for each of the first few columns of the trace's key, and NULL matches NULL.
 */
public final class TraceCursor {
    private final RunCursor[] cursors;
    private final RunCursor[] matching;
    private final Meter meter;
    private int matchingCount;
    private Batch keys = KeyBound.NONE.key();
    private int probe;
    private Batch batch = keys;
    private int row;
    private long diff;
    private long visitedRows;

    TraceCursor(List<Run> runs, Meter meter) {
        this.cursors = new RunCursor[runs.size()];
        this.matching = new RunCursor[runs.size()];
        this.meter = meter;
        for (int index = 0; index < cursors.length; index++) {
            cursors[index] = new RunCursor(runs.get(index));
        }
    }

    /** Moves to before the first row whose key starts with a probe. */
    public void seek(Batch probes, int position) {
        begin(probes, position);
        for (RunCursor cursor : cursors) {
            if (cursor.find(probes, position)) {
                matching[matchingCount++] = cursor;
            }
        }
    }

    /** As {@link #seek}, but passes over the rows before a longer probe, which is at the same position of its batch. */
    public void seekFrom(Batch probes, Batch longerProbes, int position) {
        begin(probes, position);
        for (RunCursor cursor : cursors) {
            if (cursor.seek(longerProbes, position) || cursor.matches(probes, position)) {
                matching[matchingCount++] = cursor;
            }
        }
    }

    /** Moves to the next row of the key that was sought, if there is one. */
    public boolean next() {
        long cancelled = 0;
        diff = 0;
        while (diff == 0 && matchingCount > 0) {
            int copies = takeLeast();
            visitedRows += copies;
            cancelled += diff == 0 ? copies : 0;
        }
        meter.noteCancelled(cancelled);
        return diff != 0;
    }

    /** The batch that holds the current row. */
    public Batch batch() {
        return batch;
    }

    public int row() {
        return row;
    }

    /** The current row's diff, summed over the runs. Never zero. */
    public long diff() {
        return diff;
    }

    /** How many rows of the runs it has read, cancelled ones included. */
    public long visitedRows() {
        return visitedRows;
    }

    private void begin(Batch probes, int position) {
        keys = probes;
        probe = position;
        matchingCount = 0;
        meter.beginKey();
    }

    /** Makes the least row current and moves each run that holds it past it. Returns how many did. */
    private int takeLeast() {
        // The cursors on the least row are swapped to the front.
        int copies = 1;
        for (int index = 1; index < matchingCount; index++) {
            RunCursor cursor = matching[index];
            int comparison = cursor.compareRows(matching[0]);
            if (comparison <= 0) {
                copies = comparison < 0 ? 0 : copies;
                matching[index] = matching[copies];
                matching[copies++] = cursor;
            }
        }
        batch = matching[0].batch();
        row = matching[0].row();
        for (int index = copies - 1; index >= 0; index--) {
            RunCursor cursor = matching[index];
            diff = Math.addExact(diff, cursor.diff());
            cursor.next();
            if (!cursor.matches(keys, probe)) {
                matching[index] = matching[--matchingCount];
            }
        }
        return copies;
    }
}
