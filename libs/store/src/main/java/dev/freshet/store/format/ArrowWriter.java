package dev.freshet.store.format;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.Binary;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Writes a frame's body, a stretch at a time, into one small buffer that stays in the processor's cache. */
final class ArrowWriter {
    private static final int STRETCH_BYTES = 256 << 10;

    /** The next {@code length} bytes of the body. The array and the list are overwritten afterwards. */
    record Stretch(byte[] bytes, int length, List<Span> spans) {}

    /** Where the buffers of a column lie in a stretch. Those bytes depend on nothing but the column. */
    record Span(Column column, int start, int end) {}

    private final List<Span> spans = new ArrayList<>();
    private final ArrowOutput out;
    private final FlatBufferBuilder metadata;

    private final boolean differences;
    private final Consumer<Stretch> taker;
    private long[] longSteps = {};
    private int[] intSteps = {};
    private int length;

    private ArrowWriter(long expectedBytes, boolean differences, Consumer<Stretch> taker) {
        this.taker = taker;
        this.differences = differences;
        // Numerics take more than they do on the heap.
        out = new ArrowOutput((int) Math.min(expectedBytes + expectedBytes / 4, 2 * STRETCH_BYTES));
        metadata = out.metadata();
    }

    /**
     * Writes some sections, and returns the body's length.
     *
     * @param differences whether each offset and 64-bit value is written less the one before it. Rising numbers then
     *     repeat, and compress far better and faster.
     */
    static int write(List<Section> sections, boolean differences, Consumer<Stretch> taker) {
        ArrowWriter writer = new ArrowWriter(expectedBytes(sections), differences, taker);
        sections.forEach(writer::writeSection);
        writer.handOver();
        return writer.length;
    }

    /** About how long the body of some sections is. */
    static long expectedBytes(List<Section> sections) {
        long bytes = 0;
        for (Section section : sections) {
            for (Batch batch : section.batches()) {
                bytes += batch.retainedBytes() + 256L * (batch.width() + 1);
            }
        }
        return bytes;
    }

    private void writeSection(Section section) {
        out.writeTag(section.tag());
        Batch first = section.batches().get(0);
        writeSchema(first);
        for (Batch batch : section.batches()) {
            checkLayouts(first, batch);
            writeBatch(batch);
        }
        out.writeEnd();
    }

    private void handOverIfFull() {
        if (out.length() >= STRETCH_BYTES) {
            handOver();
            out.clear();
            spans.clear();
        }
    }

    private void handOver() {
        length = Math.addExact(length, out.length());
        taker.accept(new Stretch(out.bytes(), out.length(), spans));
    }

    private static void checkLayouts(Batch first, Batch batch) {
        boolean same = batch.width() == first.width();
        for (int index = 0; same && index < first.width(); index++) {
            same = batch.column(index).getClass() == first.column(index).getClass();
        }
        if (!same) {
            throw new IllegalArgumentException("the batches of a section differ in their layouts");
        }
    }

    private void writeSchema(Batch batch) {
        List<Integer> fields = new ArrayList<>();
        for (Column column : batch.columns()) {
            if (column instanceof LongColumn) {
                fields.add(integerField("long", Long.SIZE));
            } else if (column instanceof BytesColumn) {
                fields.add(binaryField("bytes"));
            } else {
                fields.add(integerField("unscaled", Long.SIZE));
                fields.add(integerField("scale", Byte.SIZE));
                fields.add(binaryField("wide"));
            }
        }
        fields.add(integerField("diff", Long.SIZE));
        out.writeSchema(fields.stream().mapToInt(Integer::intValue).toArray(), 0);
    }

    private int integerField(String name, int bits) {
        return field(name, Type.Int, Int.createInt(metadata, bits, true));
    }

    private int binaryField(String name) {
        Binary.startBinary(metadata);
        return field(name, Type.Binary, Binary.endBinary(metadata));
    }

    private int field(String name, byte typeKind, int type) {
        int children = Field.createChildrenVector(metadata, new int[0]);
        return Field.createField(metadata, metadata.createString(name), true, typeKind, type, 0, children, 0);
    }

    private void writeBatch(Batch batch) {
        int size = batch.size();
        int[] firstBuffers = new int[batch.width() + 1];
        for (int index = 0; index < batch.width(); index++) {
            Column column = batch.column(index);
            if (column instanceof LongColumn longs) {
                addLongs(longs.values(), longs.nulls(), size);
            } else if (column instanceof BytesColumn bytes) {
                addBytes(bytes);
            } else {
                addNumerics((NumericColumn) column);
            }
            firstBuffers[index + 1] = out.bufferCount();
        }
        addLongs(batch.diffs(), null, size);
        out.writeBatchHeader(size);
        for (int index = 0; index < batch.width(); index++) {
            int start = out.length();
            out.writeBuffers(firstBuffers[index + 1] - firstBuffers[index]);
            spans.add(new Span(batch.column(index), start, out.length()));
            handOverIfFull();
        }
        out.writeBuffers(out.bufferCount());
        handOverIfFull();
    }

    private void addLongs(long[] values, boolean @Nullable [] nulls, int size) {
        if (!differences) {
            out.addLongs(values, nulls, size);
            return;
        }
        out.addField(nulls, size);
        out.addBuffer(size * Long.BYTES, target -> target.asLongBuffer().put(steps(values, size), 0, size));
    }

    private void addBytes(BytesColumn column) {
        if (!differences) {
            out.addBytes(column);
            return;
        }
        int size = column.size();
        int length = column.start(size) - column.start(0);
        out.addField(column.nulls(), size);
        out.addBuffer(
                (size + 1) * Integer.BYTES,
                target -> target.asIntBuffer().put(steps(column.offsets(), size + 1), 0, size + 1));
        out.addBuffer(length, target -> target.put(column.bytes(), column.start(0), length));
    }

    private long[] steps(long[] values, int count) {
        long[] steps = longSteps.length < count ? new long[count] : longSteps;
        longSteps = steps;
        long last = 0;
        for (int index = 0; index < count; index++) {
            steps[index] = values[index] - last;
            last = values[index];
        }
        return steps;
    }

    /** Offsets count from the first. */
    private int[] steps(int[] offsets, int count) {
        int[] steps = intSteps.length < count ? new int[count] : intSteps;
        intSteps = steps;
        for (int index = 1; index < count; index++) {
            steps[index] = offsets[index] - offsets[index - 1];
        }
        return steps;
    }

    private void addNumerics(NumericColumn column) {
        int size = column.size();
        addLongs(column.unscaled(), column.nulls(), size);
        out.addField(null, size);
        out.addBuffer(size, target -> target.put(column.scales(), 0, size));
        BytesColumn.Builder wide = new BytesColumn.Builder(size);
        for (int row = 0; row < size; row++) {
            if (column.scales()[row] == NumericColumn.WIDE && !column.isNull(row)) {
                BigDecimal value = column.copyDecimal(row);
                byte[] digits = value.unscaledValue().toByteArray();
                for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
                    wide.write((byte) (value.scale() >>> shift));
                }
                wide.write(digits, 0, digits.length);
            }
            wide.endValue();
        }
        addBytes(wide.build());
    }
}
