package dev.freshet.query.verify;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Merges two multisets of one order, in one pass, and tells where they differ. Only identical rows are equal. */
final class Comparison {
    record Row(Batch batch, int index) {}

    /** A row that only one side has, or two rows with one key. It occurs {@code copies} times. */
    record Difference(@Nullable Row ours, @Nullable Row theirs, long copies) {}

    private record Surplus(Row row, boolean ours, long copies) {}

    private final RowOrder order;
    private final Consumer<Difference> sink;

    /** The rows under the current key that have found no partner. All are of one side. */
    private final Deque<Surplus> unpaired = new ArrayDeque<>();

    private Comparison(RowOrder order, Consumer<Difference> sink) {
        this.order = order;
        this.sink = sink;
    }

    /** Gives the differences in the order of their keys, and calls {@code betweenBatches} as it goes. */
    static void run(Trace ours, Trace theirs, Runnable betweenBatches, Consumer<Difference> sink) {
        new Comparison(ours.order(), sink)
                .merge(new Side(ours.scan(), betweenBatches), new Side(theirs.scan(), betweenBatches));
    }

    private void merge(Side ours, Side theirs) {
        while (!ours.isDone() || !theirs.isDone()) {
            int first = ours.isDone()
                    ? 1
                    : theirs.isDone() ? -1 : order.compare(ours.batch, ours.index, theirs.batch, theirs.index);
            Side leader = first <= 0 ? ours : theirs;
            Batch batch = leader.batch;
            int index = leader.index;
            long surplus = (first <= 0 ? ours.take() : 0) - (first >= 0 ? theirs.take() : 0);
            if (surplus != 0) {
                pair(new Row(batch, index), surplus > 0, Math.abs(surplus));
            }
        }
        flush();
    }

    private void pair(Row row, boolean ours, long copies) {
        if (!unpaired.isEmpty() && !haveOneKey(unpaired.getFirst().row(), row)) {
            flush();
        }
        long left = copies;
        while (left > 0 && !unpaired.isEmpty() && unpaired.getFirst().ours() != ours) {
            Surplus partner = unpaired.removeFirst();
            long paired = Math.min(left, partner.copies());
            sink.accept(ours ? new Difference(row, partner.row(), paired) : new Difference(partner.row(), row, paired));
            if (partner.copies() > paired) {
                unpaired.addFirst(new Surplus(partner.row(), partner.ours(), partner.copies() - paired));
            }
            left -= paired;
        }
        if (left > 0) {
            unpaired.addLast(new Surplus(row, ours, left));
        }
    }

    private boolean haveOneKey(Row one, Row other) {
        return !order.key().isEmpty()
                && !one.batch().column(order.key().get(0)).isNull(one.index())
                && order.compareKeys(order.key().size(), one.batch(), one.index(), other.batch(), other.index()) == 0;
    }

    private void flush() {
        for (Surplus alone : unpaired) {
            sink.accept(
                    alone.ours()
                            ? new Difference(alone.row(), null, alone.copies())
                            : new Difference(null, alone.row(), alone.copies()));
        }
        unpaired.clear();
    }

    /** A place in a scan. */
    private static final class Side {
        private final Iterator<Batch> rest;
        private final Runnable betweenBatches;
        private Batch batch = Batch.inserting(List.of(), 0);
        private int index;

        Side(Iterator<Batch> rest, Runnable betweenBatches) {
            this.rest = rest;
            this.betweenBatches = betweenBatches;
            refill();
        }

        boolean isDone() {
            return index == batch.size();
        }

        /** Passes the current row, and gives its number of copies. */
        long take() {
            long copies = batch.diff(index++);
            refill();
            return copies;
        }

        private void refill() {
            if (isDone() && rest.hasNext()) {
                betweenBatches.run();
                batch = rest.next();
                index = 0;
            }
        }
    }
}
