package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Pulled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For a read: sorts. Where the input is already in order on the first keys, it sorts only the rows that tie on them and
 * reads no further than its consumer needs, which gives the same rows as a full sort.
 */
final class Sort implements Operator {
    private final Operator input;
    private final RowOrder order;
    private final int presortedKeys;
    private final long wantedRows;

    /** @param wantedRows how many rows its consumer will take at most; any after those may be missing */
    Sort(Operator input, RowOrder order, int presortedKeys, long wantedRows) {
        this.input = input;
        this.order = order;
        this.presortedKeys = presortedKeys;
        this.wantedRows = wantedRows;
    }

    @Override
    public Rows open(Step step) {
        Rows rows = input.open(step);
        Batch first = rows.next();
        if (first == null) {
            return Rows.NONE;
        }
        if (first.size() == 1) {
            // A lookup mostly finds one row, which needs no sorting.
            Batch second = rows.next();
            if (second == null) {
                return Rows.of(List.of(first).iterator());
            }
            rows = Rows.concat(
                    List.of(Rows.of(List.of(second).iterator()), rows).iterator(), part -> part);
        }
        Stretches stretches = new Stretches(first, rows, step);
        return Rows.concat(new Pulled<>(stretches::next), Rows::of);
    }

    @Override
    public long estimatedRows(Step step) {
        return Math.min(wantedRows, input.estimatedRows(step));
    }

    /** Cuts the input where the presorted keys change, and sorts each stretch. */
    private final class Stretches {
        private final Rows rows;
        private final Step step;
        private @Nullable Batch pending;
        private TopRows top = new TopRows(order, wantedRows);

        Stretches(Batch first, Rows rows, Step step) {
            this.rows = rows;
            this.step = step;
            this.pending = first;
            step.hold(() -> top.retainedBytes(), () -> top.sortedBytes());
        }

        @Nullable
        Run next() {
            if (pending == null) {
                return null;
            }
            top = new TopRows(order, wantedRows);
            Batch batch = pending;
            pending = null;
            while (batch != null) {
                step.touch(batch.size());
                int cut = startOfLastTies(batch);
                if (cut > 0) {
                    top.add(batch.copyRange(0, cut));
                    pending = batch.copyRange(cut, batch.size());
                    break;
                }
                top.add(batch);
                Batch previous = batch;
                batch = rows.next();
                if (batch != null && order.compareKeys(presortedKeys, previous, 0, batch, 0) != 0) {
                    pending = batch;
                    break;
                }
            }
            return top.finish();
        }

        private int startOfLastTies(Batch batch) {
            int last = batch.size() - 1;
            int start = presortedKeys == 0 ? 0 : last;
            while (start > 0 && order.compareKeys(presortedKeys, batch, start - 1, batch, last) == 0) {
                start--;
            }
            return start;
        }
    }
}
