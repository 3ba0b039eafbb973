package dev.freshet.dataflow.join;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.operator.Rows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts each row that a {@link KeyedRows} found beside the probe that found it. The probe's position stays last. */
final class Pairs implements Rows {
    private final Batch probes;
    private final Rows found;
    private final boolean probesAreLeft;
    private final long probeBytes;
    private @Nullable Batch matches;
    private int position;

    Pairs(Batch probes, Rows found, boolean probesAreLeft) {
        this.probes = probes;
        this.found = found;
        this.probesAreLeft = probesAreLeft;
        this.probeBytes = Chunk.varyingBytes(probes, 0, probes.size());
    }

    @Override
    public @Nullable Batch next() {
        if (matches == null || position == matches.size()) {
            matches = found.next();
            position = 0;
        }
        return matches == null ? null : pairSome(matches);
    }

    private Batch pairSome(Batch tagged) {
        int width = tagged.width() - 1;
        long[] tags = Batches.tags(tagged);
        int[] rows = new int[tagged.size() - position];
        long[] diffs = new long[rows.length];
        // One probe with a large value may have found thousands of rows.
        boolean mayBeWide = probeBytes * rows.length > Chunk.TARGET_BYTES;
        int count = 0;
        for (long bytes = 0; count < rows.length && bytes < Chunk.TARGET_BYTES; count++) {
            int probe = (int) tags[position + count];
            rows[count] = probe;
            diffs[count] = product(probes.diff(probe), tagged.diff(position + count));
            bytes += mayBeWide ? Chunk.varyingBytes(probes, probe, probe + 1) : 0;
        }
        List<Column> columns = new ArrayList<>(tagged.width() + probes.width());
        for (Column column : tagged.columns()) {
            columns.add(count == tagged.size() ? column : column.copyRange(position, position + count));
        }
        int next = probesAreLeft ? 0 : width;
        for (Column column : probes.columns()) {
            columns.add(next++, column.gather(rows, count));
        }
        position += count;
        return new Batch(columns, diffs, count);
    }

    private static long product(long copies, long otherCopies) {
        try {
            return Math.multiplyExact(copies, otherCopies);
        } catch (ArithmeticException overflow) {
            throw new FreshetException(
                            ErrorCode.TOO_LARGE, "a join gives more copies of a row than a bigint can count", overflow)
                    .withHint("Check the query for a missing join condition.");
        }
    }
}
