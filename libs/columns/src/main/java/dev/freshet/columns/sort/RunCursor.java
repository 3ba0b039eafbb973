package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position in a run, which only moves forward. Moving over n rows by a seek costs about 2 log n comparisons. A spilled
 * chunk is read only when its first and last keys do not settle a question.
 */
public final class RunCursor {
    private static final long[][] NO_LEADS = {};

    private final RowOrder order;
    private final List<Chunk> chunks;
    private int chunkIndex;
    private int chunkSize;

    /** Absent while the cursor is on the first row of a spilled chunk that it has not read. */
    private @Nullable Batch batch;

    private long[][] leads = NO_LEADS;
    private int row;
    private int comparisonAtEnd;

    /** A cursor on the first row of a run that is not empty. */
    public RunCursor(Run run) {
        this.order = run.order();
        this.chunks = run.chunks();
        enter(0);
    }

    public boolean isDone() {
        return chunkIndex == chunks.size();
    }

    /** The batch that holds the current row. */
    public Batch batch() {
        Batch rows = batch;
        return rows == null ? load() : rows;
    }

    public int row() {
        return row;
    }

    public long diff() {
        return batch().diff(row);
    }

    public void next() {
        if (batch == null) {
            load();
        }
        moveTo(row + 1);
    }

    /** Compares the current rows of two cursors. */
    public int compareRows(RunCursor other) {
        if (batch == null || other.batch == null) {
            int known = compareKnown(keys(), row, other);
            if (known != 0) {
                return known;
            }
        }
        return order.compare(batch(), leads, row, other.batch(), other.leads, other.row);
    }

    /** Whether there is a current row and its key starts with the probe, as {@link RowOrder#compareToProbe} has it. */
    public boolean matches(Batch probes, int probe) {
        return !isDone() && compareToProbe(row, probes, probe) == 0;
    }

    /** Skips the rows before a probe, and returns whether the row that it stops on {@link #matches}. */
    public boolean seek(Batch probes, int probe) {
        return seek(probes, probe, false);
    }

    /** As {@link #seek}, but where nothing matches it may stop early, to spare reading a chunk. */
    public boolean find(Batch probes, int probe) {
        return seek(probes, probe, true);
    }

    private boolean seek(Batch probes, int probe, boolean mayStopEarly) {
        if (isDone()) {
            return false;
        }
        int comparison = compareToProbe(row, probes, probe);
        if (comparison >= 0) {
            return comparison == 0;
        }
        skipBelow(probes, probe, 0, mayStopEarly);
        return matches(probes, probe);
    }

    /** Skips the rows before a probe and those that match it. */
    public void seekPast(Batch probes, int probe) {
        if (!isDone() && compareToProbe(row, probes, probe) <= 0) {
            skipBelow(probes, probe, 1, false);
        }
    }

    /** Skips the rows whose comparison with the probe is below {@code limit}, as the current row's is. */
    private void skipBelow(Batch probes, int probe, int limit, boolean mayStopEarly) {
        boolean leavesChunk = endsBelow(chunkIndex, probes, probe, limit);
        if (leavesChunk) {
            enter(firstChunkNotBelow(probes, probe, limit));
            if (isDone()) {
                return;
            }
        }
        if (batch == null
                && (compareToProbe(0, probes, probe) >= limit || (mayStopEarly && !chunk().mayHave(probes, probe)))) {
            return;
        }
        int last = batch().size() - 1;
        int low = leavesChunk ? -1 : row;
        // From the start of a chunk, the probe is no likelier to be near than far.
        int high = row == 0 ? last : low + 1;
        for (int step = 2; high < last && compareToProbe(high, probes, probe) < limit; step *= 2) {
            low = high;
            high = Math.min(last, high + step);
        }
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (compareToProbe(middle, probes, probe) < limit) {
                low = middle;
            } else {
                high = middle;
            }
        }
        row = high;
    }

    private int compareToProbe(int position, Batch probes, int probe) {
        int plain = 0;
        while (plain < Math.min(leads.length, probes.width())
                && probes.column(plain) instanceof LongColumn sought
                && !sought.isNull(probe)) {
            long value = leads[plain++][position];
            if (value != sought.get(probe)) {
                return value < sought.get(probe) ? -1 : 1;
            }
        }
        if (plain == probes.width()) {
            return 0;
        }
        Batch rows = batch;
        return rows == null
                ? chunk().compareEndToProbe(false, probes, probe)
                : order.compareToProbe(rows, position, probes, probe);
    }

    private int firstChunkNotBelow(Batch probes, int probe, int limit) {
        int low = chunkIndex;
        // From the start of a run, the probe is no likelier to be near than far.
        int high = low == 0 && row == 0 ? chunks.size() : low + 1;
        for (int step = 2; high < chunks.size() && endsBelow(high, probes, probe, limit); step *= 2) {
            low = high;
            high = Math.min(chunks.size(), high + step);
        }
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (endsBelow(middle, probes, probe, limit)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }

    private boolean endsBelow(int index, Batch probes, int probe, int limit) {
        return chunks.get(index).compareEndToProbe(true, probes, probe) < limit;
    }

    /** Where, in the current batch, the rows before another cursor's row end. The current row is one of them. */
    int endOfRowsBefore(RunCursor other) {
        comparisonAtEnd = -1;
        if ((batch == null || other.batch == null) && compareKnown(keys(), keys().size() - 1, other) < 0) {
            return chunkSize;
        }
        int size = batch().size();
        int low = row;
        int high = low + 1;
        // Where runs interleave most stretches are short, so the first steps are of one row.
        while (high < size && isBefore(high, other)) {
            low = high;
            high = Math.min(size, high + Math.max(1, high - row - 1));
        }
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (isBefore(middle, other)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }

    /** How the row at the last {@link #endOfRowsBefore} compares with the other cursor's. Negative if the batch ended there. */
    int comparisonAtEnd() {
        return comparisonAtEnd;
    }

    private boolean isBefore(int position, RunCursor other) {
        int comparison = order.compare(batch(), leads, position, other.batch(), other.leads, other.row);
        if (comparison >= 0) {
            comparisonAtEnd = comparison;
        }
        return comparison < 0;
    }

    int chunkIndex() {
        return chunkIndex;
    }

    Chunk chunk() {
        return chunks.get(chunkIndex);
    }

    /** Moves within the current batch, or just past its end. */
    void moveTo(int position) {
        if (position < chunkSize) {
            row = position;
        } else {
            enter(chunkIndex + 1);
        }
    }

    /** Compares a row of {@link #keys()} with another cursor's, as far as is known without reading either chunk. */
    private int compareKnown(Batch keys, int position, RunCursor other) {
        return order.compareTerms(
                0, Math.min(knownTerms(), other.knownTerms()), keys, position, other.keys(), other.row);
    }

    /** The current chunk's rows if they have been read, or else its first and last keys. */
    private Batch keys() {
        Batch rows = batch;
        return rows == null ? chunk().summary().ends() : rows;
    }

    private int knownTerms() {
        return batch == null ? chunk().summary().terms() : order.terms.length;
    }

    private Batch load() {
        Batch rows = chunk().batch();
        batch = rows;
        leads = order.leads(rows);
        return rows;
    }

    private void enter(int index) {
        chunkIndex = index;
        row = 0;
        if (index < chunks.size()) {
            Chunk chunk = chunks.get(index);
            Batch rows = chunk.resident();
            chunkSize = chunk.size();
            batch = rows;
            leads = rows == null ? NO_LEADS : order.leads(rows);
        }
    }
}
