package dev.freshet.transform.mirror;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunWriter;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The current rows of a mirror. One thread at a time uses it, and none after it has thrown. */
public final class MirrorRows {
    private Mirror mirror;
    private final RowOrder order;
    private final Spine spine;

    public MirrorRows(Mirror mirror, Run contents) {
        this.mirror = mirror;
        order = orderOf(mirror);
        order.check(contents);
        spine = new Spine(Trace.of(contents));
    }

    public static RowOrder orderOf(Mirror mirror) {
        return RowOrder.of(mirror.types(), mirror.key());
    }

    public Mirror mirror() {
        return mirror;
    }

    /** Takes a later definition of the same mirror. */
    public void redefine(Mirror redefined) {
        mirror = redefined;
    }

    /** The rows now, for any thread to read. Later operations do not show in it. */
    public Trace trace() {
        return spine.trace();
    }

    /**
     * Applies a batch in the form of {@link Operations}, and returns its net change.
     *
     * @throws DivergenceException if it needs a row that is not there, or adds a key that is
     */
    public Run apply(Batch operations) {
        long[] kinds = Operations.operations(operations).values();
        List<Run> changes = new ArrayList<>();
        int end;
        for (int start = 0; start < operations.size(); start = end) {
            boolean truncates = kinds[start] == Operations.TRUNCATE;
            end = start + 1;
            while (end < operations.size() && (kinds[end] == Operations.TRUNCATE) == truncates) {
                end++;
            }
            Batch stretch = end - start == operations.size() ? operations : operations.copyRange(start, end);
            Run change = truncates ? truncation(Operations.members(stretch)) : replay(RowChanges.of(mirror, stretch));
            spine.add(change);
            changes.add(change);
        }
        return Run.merge(order, changes);
    }

    /** Spends idle time on cancelling old versions of rows. Returns whether there is more to do. */
    public boolean compact(long budgetRows) {
        return spine.compact(budgetRows);
    }

    private Run replay(RowChanges changes) {
        return mirror.table().key().isEmpty()
                ? KeylessReplay.netChange(mirror, trace(), changes)
                : KeyedReplay.netChange(mirror, trace(), changes);
    }

    /** Retracts the rows of several members in one scan, since a partitioned table's leaves are emptied together. */
    private Run truncation(LongColumn members) {
        long[] emptied = Arrays.copyOf(members.values(), members.size());
        Arrays.sort(emptied);
        RunWriter retracted = new RunWriter(order);
        trace().scan().forEachRemaining(batch -> {
            LongColumn holders = (LongColumn) batch.column(mirror.memberColumn());
            int[] rows = new int[batch.size()];
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                rows[count] = row;
                count += Arrays.binarySearch(emptied, holders.get(row)) >= 0 ? 1 : 0;
            }
            retracted.add((count == batch.size() ? batch : batch.gather(rows, count)).negate());
        });
        return retracted.finish();
    }
}
