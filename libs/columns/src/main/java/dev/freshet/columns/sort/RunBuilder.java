package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Sorts and consolidates rows that come in any order. It sorts a piece at a time and merges the pieces, so it holds
 * little more than the consolidated rows. It is not used after {@link #build()}.
 */
public final class RunBuilder {
    /** Rows are sorted whenever so many have come, or they take so much. Sorting them takes twice as much again. */
    public static final int PIECE_ROWS = 1 << 17;

    public static final long PIECE_BYTES =
            Math.min(16L << 20, Runtime.getRuntime().maxMemory() / 64);

    private static final int PIECES_PER_MERGE = 16;

    /** A chunk in the making. */
    private record Cut(UnaryOperator<Column> gather, long[] diffs, List<Column> columns) {}

    private final RowOrder order;
    private final List<Batch> pending = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private long pendingRows;
    private long pendingBytes;
    private long pieceCount;

    public RunBuilder(RowOrder order) {
        this.order = order;
    }

    public void add(Batch batch) {
        order.checkWidth(batch);
        if (batch.isEmpty()) {
            return;
        }
        long bytes = batch.retainedBytes();
        if (!pending.isEmpty() && (pendingRows + batch.size() > PIECE_ROWS || pendingBytes + bytes > PIECE_BYTES)) {
            endPiece();
        }
        pending.add(batch);
        pendingRows += batch.size();
        pendingBytes += bytes;
    }

    public long retainedBytes() {
        return pendingBytes + sortedBytes();
    }

    /** The part of {@link #retainedBytes()} that is in chunks, and so need not be on the heap. */
    public long sortedBytes() {
        long bytes = 0;
        for (Run run : runs) {
            bytes += run.retainedBytes();
        }
        return bytes;
    }

    public Run build() {
        if (!pending.isEmpty()) {
            endPiece();
        }
        Run all = Run.merge(order, runs);
        // A step goes on weighing its builders, which must not keep the pieces as well.
        runs.clear();
        runs.add(all);
        return all;
    }

    private void endPiece() {
        runs.add(Run.isConsolidated(order, pending) ? Run.ofConsolidated(order, pending) : sort(arena()));
        pending.clear();
        pendingRows = 0;
        pendingBytes = 0;
        for (long count = ++pieceCount; count % PIECES_PER_MERGE == 0; count /= PIECES_PER_MERGE) {
            List<Run> newest = runs.subList(runs.size() - PIECES_PER_MERGE, runs.size());
            Run merged = Run.merge(order, newest);
            newest.clear();
            runs.add(merged);
        }
    }

    private Batch arena() {
        if (pending.size() == 1) {
            return pending.get(0);
        }
        Splicer splicer = new Splicer(order.types());
        pending.forEach(splicer::addAll);
        return splicer.take();
    }

    private Run sort(Batch arena) {
        return consolidate(
                order,
                arena,
                Sorter.sort(order, order.terms.length, arena),
                rows -> column -> column.gather(rows, rows.length));
    }

    /** The run of an arena's rows, given their positions in order and what copies its columns at some positions. */
    static Run consolidate(
            RowOrder order, Batch arena, Sorter.Sorted sorted, Function<int[], UnaryOperator<Column>> gatherer) {
        List<Cut> cuts = cut(order, arena, sorted, gatherer);
        // A column is read all over, so every chunk takes its part while it is in the processor's cache.
        for (Column column : arena.columns()) {
            cuts.forEach(cut -> cut.columns.add(cut.gather.apply(column)));
        }
        return new Run(
                order,
                cuts.stream()
                        .map(cut -> Chunk.of(order, new Batch(cut.columns, cut.diffs, cut.diffs.length)))
                        .toList());
    }

    private static List<Cut> cut(
            RowOrder order, Batch arena, Sorter.Sorted sorted, Function<int[], UnaryOperator<Column>> gatherer) {
        int[] positions = sorted.rows();
        int[] rows = new int[Math.min(positions.length, Batch.TARGET_ROWS)];
        long[] diffs = new long[rows.length];
        long[] widths = Chunk.varyingBytes(arena, 0, arena.size()) > Chunk.TARGET_BYTES ? widths(arena) : null;
        long[][] leads = order.leads(arena);
        List<Cut> cuts = new ArrayList<>();
        int count = 0;
        long bytes = 0;
        for (int index = 0; index < positions.length; ) {
            int row = positions[index++];
            long diff = arena.diff(row);
            while (sorted.hasTies()
                    && index < positions.length
                    && order.compare(arena, leads, row, arena, leads, positions[index]) == 0) {
                diff = Math.addExact(diff, arena.diff(positions[index++]));
            }
            if (diff != 0) {
                rows[count] = row;
                diffs[count++] = diff;
                bytes += widths == null ? 0 : widths[row];
            }
            if (count == rows.length || bytes >= Chunk.TARGET_BYTES || (index == positions.length && count > 0)) {
                cuts.add(new Cut(
                        gatherer.apply(Arrays.copyOf(rows, count)),
                        Arrays.copyOf(diffs, count),
                        new ArrayList<>(arena.width())));
                count = 0;
                bytes = 0;
            }
        }
        return cuts;
    }

    /** Each row's {@link Chunk#varyingBytes}, which cost far less a column at a time. */
    private static long[] widths(Batch rows) {
        long[] widths = new long[rows.size()];
        for (Column column : rows.columns()) {
            if (column instanceof BytesColumn values) {
                int[] offsets = values.offsets();
                for (int row = 0; row < widths.length; row++) {
                    widths[row] += offsets[row + 1] - offsets[row];
                }
            }
        }
        return widths;
    }
}
