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
import java.util.Arrays;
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

    private record Part(long tag, long age, Chunk rows) {}

    private DeltaCodec() {}

    /** Frames that are each encoded when asked for. Only the last {@code errorFrames} hold errors. */
    record Encoded(List<Supplier<byte[]>> frames, int errorFrames) {}

    /** Takes deltas in order of time. */
    static Encoded encode(List<TimedDelta> deltas, Compressor compressor) {
        long lastTime = deltas.get(deltas.size() - 1).time();
        List<Part> parts = new ArrayList<>();
        for (TimedDelta timed : deltas) {
            for (Chunk rows : timed.delta().rows().chunks()) {
                parts.add(new Part(ROWS, lastTime - timed.time(), rows));
            }
        }
        int firstError = parts.size();
        for (TimedDelta timed : deltas) {
            for (Chunk rows : timed.delta().errors().chunks()) {
                parts.add(new Part(ERRORS, lastTime - timed.time(), rows));
            }
        }
        List<Supplier<byte[]>> frames = new ArrayList<>();
        int errorFrames = 0;
        int from = 0;
        long bytes = 0;
        for (int index = 0; index < parts.size(); index++) {
            bytes += parts.get(index).rows().retainedBytes();
            long full = index + 1 == firstError ? MOST_BYTES_BESIDE_ERRORS : FRAME_BYTES;
            if (bytes >= full || index == parts.size() - 1) {
                errorFrames += index >= firstError ? 1 : 0;
                List<Part> share = parts.subList(from, index + 1);
                frames.add(() -> encodeFrame(share, compressor));
                from = index + 1;
                bytes = 0;
            }
        }
        return new Encoded(frames, errorFrames);
    }

    private static byte[] encodeFrame(List<Part> parts, Compressor compressor) {
        List<Section> sections = new ArrayList<>();
        for (long tag : new long[] {ROWS, ERRORS}) {
            List<Batch> batches = new ArrayList<>();
            List<Part> group = new ArrayList<>();
            int groupRows = 0;
            for (Part part : parts) {
                if (part.tag() == tag) {
                    int rows = part.rows().size();
                    if (!group.isEmpty() && (rows > SMALL_CHUNK_ROWS || groupRows > SMALL_CHUNK_ROWS)) {
                        batches.add(stamp(group, groupRows));
                        group.clear();
                        groupRows = 0;
                    }
                    group.add(part);
                    groupRows += rows;
                }
            }
            if (!group.isEmpty()) {
                batches.add(stamp(group, groupRows));
                sections.add(new Section(tag, batches));
            }
        }
        return Frame.encode(sections, compressor);
    }

    /** The parts end to end, with their ages as a last column. */
    private static Batch stamp(List<Part> group, int size) {
        List<Batch> batches = group.stream().map(part -> part.rows().batch()).toList();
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
            Arrays.fill(ages, row, row + batch.size(), group.get(index).age());
            System.arraycopy(batch.diffs(), 0, diffs, row, batch.size());
        }
        columns.add(new LongColumn(ages, null, size));
        return new Batch(columns, diffs, size);
    }
}
