package dev.freshet.store.format;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.Binary;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Writes a frame's body. */
final class ArrowWriter {
    /** What begins every message of an Arrow stream. */
    static final int CONTINUATION = -1;

    /** A buffer of a record batch: its length is needed for the metadata, which precedes its bytes. */
    private record Part(int length, Consumer<ByteBuffer> copy) {}

    /** Where the buffers of a column lie in the body. Those bytes depend on nothing but the column. */
    record Span(Column column, int start, int end) {}

    private final List<Span> spans = new ArrayList<>();
    private final FlatBufferBuilder metadata = new FlatBufferBuilder(512);
    private final List<Part> parts = new ArrayList<>();
    private final List<Integer> nullCounts = new ArrayList<>();
    private ByteBuffer out;

    ArrowWriter(List<Section> sections) {
        long expectedBytes = 0;
        for (Section section : sections) {
            for (Batch batch : section.batches()) {
                expectedBytes += batch.retainedBytes() + 256L * (batch.width() + 1);
            }
        }
        out = ByteBuffer.allocate((int) Math.min(expectedBytes, 1 << 26)).order(ByteOrder.LITTLE_ENDIAN);
        for (Section section : sections) {
            reserve(Long.BYTES).putLong(section.tag());
            Batch first = section.batches().get(0);
            writeSchema(first);
            for (Batch batch : section.batches()) {
                checkLayouts(first, batch);
                writeBatch(batch);
            }
            reserve(Long.BYTES).putInt(CONTINUATION).putInt(0);
        }
    }

    /** The body is the first {@link #length()} of these. */
    byte[] bytes() {
        return out.array();
    }

    int length() {
        return out.position();
    }

    List<Span> spans() {
        return spans;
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
        int vector = Schema.createFieldsVector(
                metadata, fields.stream().mapToInt(Integer::intValue).toArray());
        writeMessage(MessageHeader.Schema, Schema.createSchema(metadata, Endianness.Little, vector, 0, 0), 0);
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
        parts.clear();
        nullCounts.clear();
        List<Integer> partEnds = new ArrayList<>();
        for (Column column : batch.columns()) {
            if (column instanceof LongColumn longs) {
                addLongs(longs.values(), longs.nulls(), size);
            } else if (column instanceof BytesColumn bytes) {
                addBytes(bytes);
            } else {
                addNumerics((NumericColumn) column);
            }
            partEnds.add(parts.size());
        }
        addLongs(batch.diffs(), null, size);

        long bodyLength = 0;
        for (Part part : parts) {
            bodyLength += padded(part.length());
        }
        // Flatbuffer vectors are built from their end.
        RecordBatch.startNodesVector(metadata, nullCounts.size());
        for (int index = nullCounts.size() - 1; index >= 0; index--) {
            FieldNode.createFieldNode(metadata, size, nullCounts.get(index));
        }
        int nodes = metadata.endVector();
        RecordBatch.startBuffersVector(metadata, parts.size());
        long offset = bodyLength;
        for (int index = parts.size() - 1; index >= 0; index--) {
            offset -= padded(parts.get(index).length());
            Buffer.createBuffer(metadata, offset, parts.get(index).length());
        }
        int buffers = metadata.endVector();
        writeMessage(
                MessageHeader.RecordBatch,
                RecordBatch.createRecordBatch(metadata, size, nodes, buffers, 0, 0),
                bodyLength);

        reserve(bodyLength);
        int copied = 0;
        for (int column = 0; column < batch.width(); column++) {
            int start = out.position();
            copy(parts.subList(copied, partEnds.get(column)));
            copied = partEnds.get(column);
            spans.add(new Span(batch.column(column), start, out.position()));
        }
        copy(parts.subList(copied, parts.size()));
    }

    private void copy(List<Part> some) {
        for (Part part : some) {
            int start = out.position();
            part.copy().accept(out);
            out.position(start + padded(part.length()));
        }
    }

    private void addLongs(long[] values, boolean @Nullable [] nulls, int size) {
        addValidity(nulls, size);
        parts.add(new Part(size * Long.BYTES, target -> target.asLongBuffer().put(values, 0, size)));
    }

    private void addBytes(BytesColumn column) {
        int size = column.size();
        int start = column.offsets()[0];
        int length = column.offsets()[size] - start;
        int[] offsets = start == 0 ? column.offsets() : rebased(column.offsets(), size);
        addValidity(column.nulls(), size);
        parts.add(new Part(
                (size + 1) * Integer.BYTES, target -> target.asIntBuffer().put(offsets, 0, size + 1)));
        parts.add(new Part(length, target -> target.put(column.bytes(), start, length)));
    }

    private void addNumerics(NumericColumn column) {
        int size = column.size();
        addLongs(column.unscaled(), column.nulls(), size);
        addValidity(null, size);
        parts.add(new Part(size, target -> target.put(column.scales(), 0, size)));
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

    /** Begins a field. One with no NULL needs no bitmap. */
    private void addValidity(boolean @Nullable [] nulls, int size) {
        int nullCount = 0;
        byte[] bitmap = new byte[nulls == null ? 0 : (size + 7) / 8];
        if (nulls != null) {
            for (int row = 0; row < size; row++) {
                int valid = nulls[row] ? 0 : 1;
                bitmap[row >> 3] |= (byte) (valid << (row & 7));
                nullCount += 1 - valid;
            }
        }
        nullCounts.add(nullCount);
        int length = nullCount == 0 ? 0 : bitmap.length;
        parts.add(new Part(length, target -> target.put(bitmap, 0, length)));
    }

    private void writeMessage(byte headerKind, int header, long bodyLength) {
        metadata.finish(Message.createMessage(metadata, MetadataVersion.V5, headerKind, header, bodyLength, 0));
        ByteBuffer message = metadata.dataBuffer();
        int length = padded(message.remaining());
        reserve(Long.BYTES + (long) length).putInt(CONTINUATION).putInt(length);
        int end = out.position() + length;
        out.put(message).position(end);
        metadata.clear();
    }

    private ByteBuffer reserve(long more) {
        if (more > out.remaining()) {
            int capacity = Math.toIntExact(Math.max(out.position() + more, Math.min(2L * out.capacity(), 1 << 30)));
            out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(out.flip());
        }
        return out;
    }

    private static int[] rebased(int[] offsets, int size) {
        int[] rebased = new int[size + 1];
        for (int row = 0; row <= size; row++) {
            rebased[row] = offsets[row] - offsets[0];
        }
        return rebased;
    }

    private static int padded(int length) {
        return (length + 7) & ~7;
    }
}
