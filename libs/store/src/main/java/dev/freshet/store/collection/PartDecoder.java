package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.store.format.Section;
import java.util.ArrayList;
import java.util.List;

/** Reads a stored batch for a join, whose cost then follows the rows, however many times they changed at. */
final class PartDecoder implements BatchDecoder<BatchPart> {
    /**
     * Only compressed bytes limit a join, so wide rows may not fit in the heap. They are split by time after all, into
     * chunks that can spill. The rest take at most this for each of {@link CompactionPlan#MAX_JOINED_UPDATES}.
     */
    private static final long MOST_RESIDENT_ROW_BYTES = 1024;

    private final RowOrder order;
    private final long lastTime;
    private final List<BatchPart> parts = new ArrayList<>();
    private long updateCount;

    PartDecoder(RowOrder order, long lastTime) {
        this.order = order;
        this.lastTime = lastTime;
    }

    @Override
    public void add(Section section) {
        if (section.tag() != DeltaCodec.ROWS && section.tag() != DeltaCodec.ERRORS) {
            throw new IllegalArgumentException("a section has the tag " + section.tag());
        }
        for (Batch stamped : section.batches()) {
            BatchPart part = new BatchPart.OfBatch(section.tag(), lastTime, stamped);
            // Joined, rows of other types would damage their neighbours too.
            requireTypes(part.rows(), (part.tag() == DeltaCodec.ROWS ? order : Delta.ERROR_ORDER).types());
            if (part.retainedBytes() <= MOST_RESIDENT_ROW_BYTES * part.size()) {
                parts.add(part);
            } else {
                parts.addAll(splitByTime(section.tag(), stamped));
            }
            updateCount += part.size();
        }
    }

    @Override
    public long updateCount() {
        return updateCount;
    }

    @Override
    public List<BatchPart> finish() {
        return parts;
    }

    private List<BatchPart> splitByTime(long tag, Batch stamped) {
        DeltaDecoder deltas = new DeltaDecoder(order, lastTime, Long.MIN_VALUE, lastTime);
        deltas.add(new Section(tag, List.of(stamped)));
        return DeltaCodec.parts(deltas.finish());
    }

    private static void requireTypes(Batch rows, List<Type> types) {
        boolean same = rows.width() == types.size();
        for (int index = 0; same && index < types.size(); index++) {
            same = switch (types.get(index).layout()) {
                case LONG -> rows.column(index) instanceof LongColumn;
                case BYTES -> rows.column(index) instanceof BytesColumn;
                case NUMERIC -> rows.column(index) instanceof NumericColumn;
            };
        }
        if (!same) {
            throw new IllegalArgumentException("the columns are not of " + types);
        }
    }
}
