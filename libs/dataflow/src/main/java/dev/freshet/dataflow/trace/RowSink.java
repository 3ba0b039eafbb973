package dev.freshet.dataflow.trace;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;

/** Sorts and consolidates rows that come one at a time. Of each it takes the first columns, as many as its order has. */
public final class RowSink {
    private final Splicer pending;
    private final RunBuilder run;

    public RowSink(RowOrder order) {
        pending = new Splicer(order.types());
        run = new RunBuilder(order);
    }

    public void add(Batch source, int row, long diff) {
        if (diff != 0) {
            pending.add(source, row, diff);
            if (pending.isFull()) {
                run.add(pending.take());
            }
        }
    }

    public long retainedBytes() {
        return run.retainedBytes();
    }

    public long sortedBytes() {
        return run.sortedBytes();
    }

    /** It is not used afterwards. */
    public Run build() {
        if (!pending.isEmpty()) {
            run.add(pending.take());
        }
        return run.build();
    }
}
