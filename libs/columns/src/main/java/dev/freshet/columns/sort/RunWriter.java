package dev.freshet.columns.sort;

import dev.freshet.columns.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run of batches, of any size, that come in its order. It cuts those that are too large, joins those that are
 * small, and shares the rest. It is not used after {@link #finish()}.
 */
public final class RunWriter {
    private final RowOrder order;
    private final List<Chunk> chunks = new ArrayList<>();
    private final Splicer splicer;
    private @Nullable Batch previous;

    public RunWriter(RowOrder order) {
        this.order = order;
        this.splicer = new Splicer(order.types());
    }

    /** Refuses rows that would break a run's invariant. */
    public void add(Batch batch) {
        order.checkWidth(batch);
        if (!batch.isEmpty()) {
            if (!Run.continues(order, previous, batch)) {
                throw new IllegalArgumentException("rows are not sorted and consolidated as " + order);
            }
            previous = batch;
            addChecked(batch);
        }
    }

    /** As {@link #add}, for a caller that has just put the rows in order itself. Only tests check them again. */
    public void addSorted(Batch batch) {
        assert Run.continues(order, null, batch);
        addChecked(batch);
    }

    public Run finish() {
        flush();
        return new Run(order, chunks);
    }

    void addChecked(Batch batch) {
        if (!batch.isEmpty() && Chunk.isLarge(batch.size(), batch.retainedBytes())) {
            flush();
            if (batch.size() <= Batch.TARGET_ROWS
                    && Chunk.varyingBytes(batch, 0, batch.size() - 1) < Chunk.TARGET_BYTES) {
                chunks.add(Chunk.of(order, batch));
                return;
            }
        }
        for (int row = 0; row < batch.size(); ) {
            row = splicer.addSome(batch, row, batch.size());
            if (splicer.isFull() || (row == batch.size() && splicer.size() >= Batch.TARGET_ROWS / 2)) {
                flush();
            }
        }
    }

    private void flush() {
        if (!splicer.isEmpty()) {
            chunks.add(Chunk.of(order, splicer.take()));
        }
    }
}
