package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.store.format.Compressor;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.source.Snapshots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The frames of a stored batch. Rows and errors are sections of their own, in order of time and then of the
 * collection, with one more column: how long before the batch's last time each changed. So the bytes can be written
 * before the time is known. Small deltas share record batches, and a large one spans frames.
 * Errors come last, so that they can be read without the rows.
 */
final class DeltaCodec {
    private static final long ROWS = 0;
    private static final long ERRORS = 1;

    /** A larger array would take whole regions of the heap, and bring on a collection of all of it. */
    private static final long FRAME_BYTES = 3 << 20;

    private static final long MOST_BYTES_BESIDE_ERRORS = 1 << 20;
    private static final int SMALL_CHUNK_ROWS = Batch.TARGET_ROWS / 8;

    private record Chunk(long tag, long age, Batch batch) {}

    private DeltaCodec() {}

    /** Frames that are each encoded when asked for. Only the last {@code errorFrames} hold errors. */
    record Encoded(List<Supplier<byte[]>> frames, int errorFrames) {}

    /** Takes deltas in order of time. */
    static Encoded encode(List<TimedDelta> deltas, Compressor compressor) {
        long lastTime = deltas.get(deltas.size() - 1).time();
        List<Chunk> chunks = new ArrayList<>();
        for (TimedDelta timed : deltas) {
            for (Batch batch : timed.delta().rows().batches()) {
                chunks.add(new Chunk(ROWS, lastTime - timed.time(), batch));
            }
        }
        int firstError = chunks.size();
        for (TimedDelta timed : deltas) {
            for (Batch batch : timed.delta().errors().batches()) {
                chunks.add(new Chunk(ERRORS, lastTime - timed.time(), batch));
            }
        }
        List<Supplier<byte[]>> frames = new ArrayList<>();
        int errorFrames = 0;
        int from = 0;
        long bytes = 0;
        for (int index = 0; index < chunks.size(); index++) {
            bytes += chunks.get(index).batch().retainedBytes();
            long full = index + 1 == firstError ? MOST_BYTES_BESIDE_ERRORS : FRAME_BYTES;
            if (bytes >= full || index == chunks.size() - 1) {
                errorFrames += index >= firstError ? 1 : 0;
                List<Chunk> share = chunks.subList(from, index + 1);
                frames.add(() -> encodeFrame(share, compressor));
                from = index + 1;
                bytes = 0;
            }
        }
        return new Encoded(frames, errorFrames);
    }

    /** The deltas in {@code (after, through]}, from the sections of all a batch's frames in order. */
    static List<TimedDelta> decode(List<Section> sections, RowOrder order, long lastTime, long after, long through) {
        if (!sections.isEmpty() && sections.get(0).tag() == Snapshots.PIECE_TAG) {
            return lastTime > after && lastTime <= through
                    ? List.of(new TimedDelta(lastTime, sum(sections, order)))
                    : List.of();
        }
        record Changes(List<Batch> rows, List<Batch> errors) {}
        Map<Long, Changes> byTime = new TreeMap<>();
        for (Section section : sections) {
            for (Batch stamped : section.batches()) {
                long[] ages = ((LongColumn) stamped.column(stamped.width() - 1)).values();
                Batch batch = stamped.withColumns(stamped.columns().subList(0, stamped.width() - 1));
                int from = 0;
                while (from < batch.size()) {
                    int to = from + 1;
                    while (to < batch.size() && ages[to] == ages[from]) {
                        to++;
                    }
                    long time = lastTime - ages[from];
                    if (time > after && time <= through) {
                        Changes changes =
                                byTime.computeIfAbsent(time, key -> new Changes(new ArrayList<>(), new ArrayList<>()));
                        (section.tag() == ROWS ? changes.rows() : changes.errors())
                                .add(to - from == batch.size() ? batch : batch.copyRange(from, to));
                    }
                    from = to;
                }
            }
        }
        List<TimedDelta> deltas = new ArrayList<>(byTime.size());
        byTime.forEach((time, changes) -> deltas.add(new TimedDelta(
                time,
                new Delta(Run.ofSorted(order, changes.rows()), Run.ofSorted(Delta.ERROR_ORDER, changes.errors())))));
        return deltas;
    }

    static List<Section> errorsAmong(List<Section> sections) {
        return sections.stream().filter(section -> section.tag() == ERRORS).toList();
    }

    private static Delta sum(List<Section> pieces, RowOrder order) {
        return Delta.of(Run.merge(
                order,
                pieces.stream()
                        .flatMap(piece -> piece.batches().stream())
                        .map(rows -> Run.of(order, rows))
                        .toList()));
    }

    private static byte[] encodeFrame(List<Chunk> chunks, Compressor compressor) {
        List<Section> sections = new ArrayList<>();
        for (long tag : new long[] {ROWS, ERRORS}) {
            List<Batch> batches = new ArrayList<>();
            List<Chunk> group = new ArrayList<>();
            int groupRows = 0;
            for (Chunk chunk : chunks) {
                if (chunk.tag() == tag) {
                    int rows = chunk.batch().size();
                    if (!group.isEmpty() && (rows > SMALL_CHUNK_ROWS || groupRows > SMALL_CHUNK_ROWS)) {
                        batches.add(stamp(group, groupRows));
                        group.clear();
                        groupRows = 0;
                    }
                    group.add(chunk);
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

    /** The chunks end to end, with their ages as a last column. */
    private static Batch stamp(List<Chunk> group, int size) {
        Batch first = group.get(0).batch();
        List<Column> columns = new ArrayList<>(first.columns());
        for (int index = 0; group.size() > 1 && index < columns.size(); index++) {
            ColumnBuilder joined = first.column(index).newBuilder(size);
            for (Chunk chunk : group) {
                joined.appendRange(chunk.batch().column(index), 0, chunk.batch().size());
            }
            columns.set(index, joined.build());
        }
        long[] ages = new long[size];
        long[] diffs = new long[size];
        int row = 0;
        for (Chunk chunk : group) {
            int rows = chunk.batch().size();
            Arrays.fill(ages, row, row + rows, chunk.age());
            System.arraycopy(chunk.batch().diffs(), 0, diffs, row, rows);
            row += rows;
        }
        columns.add(new LongColumn(ages, null, size));
        return new Batch(columns, diffs, size);
    }
}
