package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.KeyBound;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import java.util.List;

/**
 * A place between two rows of a trace, which can jump anywhere and walk both ways over the consolidated rows. A walk stays
 * among the rows that share the first columns of the key with a given row, whose columns lie as the trace's do.
 */
public final class Walker {
    /** Divides a trace in two. */
    @FunctionalInterface
    public interface Divide {
        /** True of every row up to some place, and of none after it. */
        boolean isBefore(Batch rows, int row);
    }

    private final RowOrder order;
    private final Place[] places;
    private final Place[] nearest;
    private final Meter meter;
    private Batch batch = KeyBound.NONE.key();
    private int row;
    private long diff;
    private long visitedRows;

    Walker(RowOrder order, List<Run> runs, Meter meter) {
        this.order = order;
        this.places = runs.stream().map(Place::new).toArray(Place[]::new);
        this.nearest = new Place[places.length];
        this.meter = meter;
    }

    public void seek(Divide divide) {
        meter.beginKey();
        for (Place place : places) {
            place.seek(divide);
        }
    }

    /** Passes the next row and makes it current, if its first {@code keyLength} key columns equal another row's. */
    public boolean next(int keyLength, Batch other, int otherRow) {
        return walk(true, keyLength, other, otherRow);
    }

    /** As {@link #next}, towards the start. After a turn, the first row passed is the one that was passed last. */
    public boolean previous(int keyLength, Batch other, int otherRow) {
        return walk(false, keyLength, other, otherRow);
    }

    /** The batch that holds the current row. After a walk that failed, no row is current. */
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

    /** How many rows of the runs it has passed since it was last asked, cancelled ones included. */
    public long takeVisitedRows() {
        long visited = visitedRows;
        visitedRows = 0;
        return visited;
    }

    private boolean walk(boolean forward, int keyLength, Batch other, int otherRow) {
        long cancelled = 0;
        diff = 0;
        while (diff == 0) {
            int copies = findNearest(forward);
            if (copies == 0 || order.compareKeys(keyLength, batch, row, other, otherRow) != 0) {
                break;
            }
            for (int index = 0; index < copies; index++) {
                diff = Math.addExact(diff, nearest[index].pass(forward));
            }
            visitedRows += copies;
            cancelled += diff == 0 ? copies : 0;
        }
        meter.noteCancelled(cancelled);
        return diff != 0;
    }

    /** Makes the nearest row on one side current, and returns how many runs hold it. */
    private int findNearest(boolean forward) {
        int copies = 0;
        for (Place place : places) {
            if (place.face(forward)) {
                int faced = forward ? place.row : place.row - 1;
                int comparison = copies == 0 ? 0 : order.compare(place.batch, faced, batch, row);
                if (copies == 0 || (forward ? comparison < 0 : comparison > 0)) {
                    batch = place.batch;
                    row = faced;
                    nearest[0] = place;
                    copies = 1;
                } else if (comparison == 0) {
                    nearest[copies++] = place;
                }
            }
        }
        return copies;
    }

    /** The gap before a row of one run. The end of a chunk is the same gap as the start of the next. */
    private static final class Place {
        private final List<Chunk> chunks;
        private int chunk;
        private Batch batch;
        private int row;

        Place(Run run) {
            chunks = run.chunks();
            batch = chunks.get(0).batch();
        }

        /** Enters the chunk of the neighbour on one side, if there is such a row. */
        boolean face(boolean forward) {
            if (forward && row == batch.size() && chunk + 1 < chunks.size()) {
                batch = chunks.get(++chunk).batch();
                row = 0;
            } else if (!forward && row == 0 && chunk > 0) {
                batch = chunks.get(--chunk).batch();
                row = batch.size();
            }
            return forward ? row < batch.size() : row > 0;
        }

        /** Passes the row that it faces, and returns its diff. */
        long pass(boolean forward) {
            return batch.diff(forward ? row++ : --row);
        }

        void seek(Divide divide) {
            // Walks through one small group after another often end where the next starts.
            if ((face(false) && !divide.isBefore(batch, row - 1)) || (face(true) && divide.isBefore(batch, row))) {
                chunk = Search.first(0, chunks.size() - 1, index -> {
                    Batch rows = chunks.get(index).batch();
                    return !divide.isBefore(rows, rows.size() - 1);
                });
                batch = chunks.get(chunk).batch();
                row = Search.first(0, batch.size(), index -> !divide.isBefore(batch, index));
            }
        }
    }
}
