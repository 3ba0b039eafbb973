package dev.freshet.store.collection;

import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.store.format.Compressor;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The frames of a stored batch. Rows and errors are sections of their own, in order of time and then of the
 * collection, with one more column: how long before the batch's last time each changed. So the bytes can be written
 * before the time is known. Small deltas share record batches, and a large one spans frames.
 * Errors come last, so that they can be read without the rows.
 */
final class DeltaCodec {
    static final long ROWS = 0;
    static final long ERRORS = 1;

    /** A larger array would take whole regions of the heap, and bring on a collection of all of it. */
    private static final long FRAME_BYTES = 3 << 20;

    private static final long MOST_BYTES_BESIDE_ERRORS = 1 << 20;
    private static final int SMALL_CHUNK_ROWS = Batch.TARGET_ROWS / 8;

    private DeltaCodec() {}

    /** Frames that are each encoded when asked for. Only the last {@code errorFrames} hold errors. */
    record Encoded(List<Supplier<byte[]>> frames, int errorFrames) {}

    /** Takes deltas in order of time. */
    static List<BatchPart> parts(List<TimedDelta> deltas) {
        List<BatchPart> parts = new ArrayList<>();
        for (TimedDelta timed : deltas) {
            for (Chunk rows : timed.delta().rows().chunks()) {
                parts.add(new BatchPart.OfDelta(ROWS, timed.time(), rows));
            }
            for (Chunk rows : timed.delta().errors().chunks()) {
                parts.add(new BatchPart.OfDelta(ERRORS, timed.time(), rows));
            }
        }
        return parts;
    }

    /** Takes rows in order of time, and errors too, in any mix. */
    static Encoded encode(List<BatchPart> mixed, long lastTime, Compressor compressor) {
        List<BatchPart> parts = new ArrayList<>(mixed);
        parts.sort(Comparator.comparingLong(BatchPart::tag));
        List<Supplier<byte[]>> frames = new ArrayList<>();
        int errorFrames = 0;
        int from = 0;
        long bytes = 0;
        for (int index = 0; index < parts.size(); index++) {
            bytes += parts.get(index).retainedBytes();
            long tag = parts.get(index).tag();
            if (index == parts.size() - 1
                    || bytes >= (parts.get(index + 1).tag() == tag ? FRAME_BYTES : MOST_BYTES_BESIDE_ERRORS)) {
                errorFrames += tag == ERRORS ? 1 : 0;
                List<BatchPart> share = parts.subList(from, index + 1);
                frames.add(() -> encodeFrame(share, lastTime, compressor));
                from = index + 1;
                bytes = 0;
            }
        }
        return new Encoded(frames, errorFrames);
    }

    /** How long before its batch's last time each stored row changed. */
    static long[] ages(Batch stamped) {
        return ((LongColumn) stamped.column(stamped.width() - 1)).values();
    }

    static Batch withoutAges(Batch stamped) {
        return stamped.withColumns(stamped.columns().subList(0, stamped.width() - 1));
    }

    private static byte[] encodeFrame(List<BatchPart> parts, long lastTime, Compressor compressor) {
        List<Section> sections = new ArrayList<>();
        for (long tag : new long[] {ROWS, ERRORS}) {
            List<Batch> batches = new ArrayList<>();
            List<BatchPart> group = new ArrayList<>();
            int groupRows = 0;
            for (BatchPart part : parts) {
                if (part.tag() == tag) {
                    int rows = part.size();
                    if (!group.isEmpty() && (rows > SMALL_CHUNK_ROWS || groupRows > SMALL_CHUNK_ROWS)) {
                        batches.add(stamp(group, groupRows, lastTime));
                        group.clear();
                        groupRows = 0;
                    }
                    group.add(part);
                    groupRows += rows;
                }
            }
            if (!group.isEmpty()) {
                batches.add(stamp(group, groupRows, lastTime));
                sections.add(new Section(tag, batches));
            }
        }
        return Frame.encode(sections, compressor);
    }

    /** The parts end to end, with their ages as a last column. */
    private static Batch stamp(List<BatchPart> group, int size, long lastTime) {
        List<Batch> batches = group.stream().map(BatchPart::rows).toList();
        List<Column> columns = new ArrayList<>(batches.get(0).columns());
        for (int index = 0; batches.size() > 1 && index < columns.size(); index++) {
            ColumnBuilder joined = columns.get(index).newBuilder(size);
            for (Batch batch : batches) {
                joined.appendRange(batch.column(index), 0, batch.size());
            }
            columns.set(index, joined.build());
        }
        long[] ages = new long[size];
        long[] diffs = new long[size];
        for (int index = 0, row = 0;
                index < batches.size();
                row += batches.get(index++).size()) {
            Batch batch = batches.get(index);
            group.get(index).writeAges(lastTime, ages, row);
            System.arraycopy(batch.diffs(), 0, diffs, row, batch.size());
        }
        columns.add(new LongColumn(ages, null, size));
        return new Batch(columns, diffs, size);
    }
}
