package dev.freshet.dataflow.window;

import dev.freshet.dataflow.plan.Frame;

/**
 * The frame of each row of a stretch, in {@link #PIECES} ranges: the rows before those that are excluded, the row itself
 * where only its ties are, and the rows after. Neither end of a piece ever moves back from one row to the next.
 */
final class Frames {
    static final int PIECES = 3;

    private final int[] starts;
    private final int[] ends;
    private final Frame.Exclusion exclusion;
    private final Stretch stretch;

    Frames(int[] starts, int[] ends, Frame.Exclusion exclusion, Stretch stretch) {
        this.starts = starts;
        this.ends = ends;
        this.exclusion = exclusion;
        this.stretch = stretch;
    }

    /** How many of the pieces can have rows. */
    int pieces() {
        return exclusion == Frame.Exclusion.NO_OTHERS ? 1 : PIECES;
    }

    int from(int piece, int row) {
        return piece == 0 ? starts[row] : Math.max(starts[row], piece == 1 ? row : excludedTo(row));
    }

    int to(int piece, int row) {
        int limit = switch (piece) {
            case 0 -> excludedFrom(row);
            case 1 -> exclusion == Frame.Exclusion.TIES ? row + 1 : row;
            default -> ends[row];
        };
        return Math.max(from(piece, row), Math.min(ends[row], limit));
    }

    int excludedFrom(int row) {
        return switch (exclusion) {
            case NO_OTHERS -> ends[row];
            case CURRENT_ROW -> row;
            case GROUP, TIES -> stretch.peers().start(row);
        };
    }

    int excludedTo(int row) {
        return switch (exclusion) {
            case NO_OTHERS -> ends[row];
            case CURRENT_ROW -> row + 1;
            case GROUP, TIES -> stretch.peers().end(row);
        };
    }

    /** Whether a row has the same frame as the one before it in its partition. */
    boolean repeats(int row) {
        boolean same = row > stretch.partitions.start(row);
        for (int piece = 0; same && piece < pieces(); piece++) {
            same = from(piece, row) == from(piece, row - 1) && to(piece, row) == to(piece, row - 1);
        }
        return same;
    }
}
