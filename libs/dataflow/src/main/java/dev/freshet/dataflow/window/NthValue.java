package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.List;

/**
 * The first or nth value of a frame. Where that starts with the partition, an entry carries how many rows come before it, up
 * to n, and the partition's nth value if it is among them.
 */
final class NthValue implements Calculation {
    private final int column;
    private final long number;
    private final Framing framing;
    private final List<Type> carriedTypes;
    private final int carriedColumn;

    NthValue(WindowCall.Positional call, List<Type> types, Framing framing, int carriedColumn) {
        this.column = call.arguments().get(0);
        this.number =
                call.function() == WindowCall.Function.FIRST_VALUE ? 1 : Math.min(Integer.MAX_VALUE, call.number());
        this.framing = framing;
        this.carriedTypes = framing.fromFirstRow() ? List.of(Type.BIGINT, types.get(column)) : List.of();
        this.carriedColumn = carriedColumn;
    }

    @Override
    public Column results(Stretch stretch) {
        Frames frames = framing.frames(stretch);
        long earlier = earlierRows(stretch);
        if (earlier == number) {
            return stretch.rows.column(carriedColumn + 1).repeat(0, stretch.size());
        }
        int[] picks = new int[stretch.size()];
        for (int row = 0; row < picks.length; row++) {
            if (framing.toLastRow()) {
                stretch.needs(row, Math.max(row, frames.from(frames.pieces() - 1, row)) + number);
            }
            picks[row] = pick(frames, row, number - 1 - earlier);
        }
        return stretch.rows.column(column).gather(picks, picks.length);
    }

    @Override
    public List<Type> carriedTypes() {
        return carriedTypes;
    }

    @Override
    public List<Column> carry(Stretch stretch) {
        if (!framing.fromFirstRow()) {
            return List.of();
        }
        long earlier = earlierRows(stretch);
        long[] counts = new long[stretch.size()];
        int[] picks = new int[stretch.size()];
        for (int row = 0; row < counts.length; row++) {
            int start = stretch.partitions.start(row);
            counts[row] = Math.min(number, earlier + row - start);
            picks[row] = counts[row] == number ? (int) (start + number - 1 - earlier) : -1;
        }
        return List.of(
                LongColumn.of(counts),
                earlier == number
                        ? stretch.rows.column(carriedColumn + 1).repeat(0, picks.length)
                        : stretch.rows.column(column).gather(picks, picks.length));
    }

    private long earlierRows(Stretch stretch) {
        return framing.fromFirstRow() ? stretch.carriedIn(carriedColumn, 0) : 0;
    }

    /** The row that follows so many others in a frame, or -1. */
    private static int pick(Frames frames, int row, long skippedRows) {
        long left = skippedRows;
        for (int piece = 0; piece < frames.pieces(); piece++) {
            int size = frames.to(piece, row) - frames.from(piece, row);
            if (left < size) {
                return frames.from(piece, row) + (int) left;
            }
            left -= size;
        }
        return -1;
    }
}
