package dev.freshet.store.format;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.vector.BytesColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes the messages of an Arrow IPC stream to the heap. A record batch is described first, field by field and buffer
 * by buffer, and then written with one copy of each buffer.
 */
public final class ArrowOutput {
    /** What begins every message. */
    public static final int CONTINUATION = -1;

    /** A buffer of a record batch: its length is needed for the metadata, which precedes its bytes. */
    private record Part(int length, Consumer<ByteBuffer> copy) {}

    private record Node(int size, int nullCount) {}

    private final FlatBufferBuilder metadata = new FlatBufferBuilder(512);
    private final List<Part> parts = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private ByteBuffer out;

    public ArrowOutput(int expectedBytes) {
        out = ByteBuffer.allocate(expectedBytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Where the next schema's fields are built. */
    public FlatBufferBuilder metadata() {
        return metadata;
    }

    /** The fields and the annotations are offsets in {@link #metadata}. The annotations are 0 if there are none. */
    public void writeSchema(int[] fields, int annotations) {
        int vector = Schema.createFieldsVector(metadata, fields);
        writeMessage(MessageHeader.Schema, Schema.createSchema(metadata, Endianness.Little, vector, annotations, 0), 0);
    }

    /** Begins a field. One with no NULL needs no bitmap. */
    public void addField(boolean @Nullable [] nulls, int size) {
        int nullCount = 0;
        byte[] bitmap = new byte[nulls == null ? 0 : (size + 7) / 8];
        if (nulls != null) {
            for (int row = 0; row < size; row++) {
                int valid = nulls[row] ? 0 : 1;
                bitmap[row >> 3] |= (byte) (valid << (row & 7));
                nullCount += 1 - valid;
            }
        }
        nodes.add(new Node(size, nullCount));
        int length = nullCount == 0 ? 0 : bitmap.length;
        addBuffer(length, target -> target.put(bitmap, 0, length));
    }

    /** Adds a buffer to the field at hand. {@code copy} is later given zeroed, little-endian room for it. */
    public void addBuffer(int length, Consumer<ByteBuffer> copy) {
        parts.add(new Part(length, copy));
    }

    /** Adds a whole field of 64-bit values. */
    public void addLongs(long[] values, boolean @Nullable [] nulls, int size) {
        addField(nulls, size);
        addBuffer(size * Long.BYTES, target -> target.asLongBuffer().put(values, 0, size));
    }

    /** Adds a whole field of binary values or strings. */
    public void addBytes(BytesColumn column) {
        int size = column.size();
        int start = column.offsets()[0];
        int length = column.offsets()[size] - start;
        int[] offsets = start == 0 ? column.offsets() : rebased(column.offsets(), size);
        addField(column.nulls(), size);
        addBuffer((size + 1) * Integer.BYTES, target -> target.asIntBuffer().put(offsets, 0, size + 1));
        addBuffer(length, target -> target.put(column.bytes(), start, length));
    }

    /** Writes all that was added since the last batch. */
    public void writeBatch(int size) {
        writeBatchHeader(size);
        writeBuffers(parts.size());
    }

    /** Describes all that was added since the last batch. Its buffers must be written next. */
    void writeBatchHeader(int size) {
        long bodyLength = 0;
        for (Part part : parts) {
            bodyLength += padded(part.length());
        }
        // Flatbuffer vectors are built from their end.
        RecordBatch.startNodesVector(metadata, nodes.size());
        for (int index = nodes.size() - 1; index >= 0; index--) {
            FieldNode.createFieldNode(
                    metadata, nodes.get(index).size(), nodes.get(index).nullCount());
        }
        int nodeVector = metadata.endVector();
        RecordBatch.startBuffersVector(metadata, parts.size());
        long offset = bodyLength;
        for (int index = parts.size() - 1; index >= 0; index--) {
            offset -= padded(parts.get(index).length());
            Buffer.createBuffer(metadata, offset, parts.get(index).length());
        }
        int buffers = metadata.endVector();
        writeMessage(
                MessageHeader.RecordBatch,
                RecordBatch.createRecordBatch(metadata, size, nodeVector, buffers, 0, 0),
                bodyLength);

        nodes.clear();
    }

    /** Writes the next few buffers of the batch that was described last. */
    void writeBuffers(int count) {
        List<Part> next = parts.subList(0, count);
        // With room for the stream's end, which would otherwise double a buffer that these just fit.
        long length = Long.BYTES;
        for (Part part : next) {
            length += padded(part.length());
        }
        reserve(length);
        for (Part part : next) {
            int end = out.position() + padded(part.length());
            part.copy().accept(out);
            out.position(end);
        }
        next.clear();
    }

    public void writeEnd() {
        reserve(Long.BYTES).putInt(CONTINUATION).putInt(0);
    }

    public byte[] copyBytes() {
        return Arrays.copyOf(bytes(), length());
    }

    /** Writes eight bytes that are no part of a stream. */
    void writeTag(long tag) {
        reserve(Long.BYTES).putLong(tag);
    }

    /** Forgets what was written, and keeps the room. */
    void clear() {
        Arrays.fill(out.array(), 0, out.position(), (byte) 0);
        out.clear();
    }

    /** How many buffers have been added and not written. */
    int bufferCount() {
        return parts.size();
    }

    /** What was written is the first {@link #length()} of these. */
    byte[] bytes() {
        return out.array();
    }

    int length() {
        return out.position();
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
