package dev.freshet.store.format;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ArrowWriter} wrote. */
final class ArrowReader {
    private final ByteBuffer in;
    private final boolean differences;
    private final RecordBatch header = new RecordBatch();
    private int nextBuffer;

    ArrowReader(ByteBuffer in, boolean differences) {
        this.differences = differences;
        this.in = in;
    }

    List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        while (in.hasRemaining()) {
            long tag = in.getLong();
            List<Layout> layouts = layouts(requireNonNull(nextMessage(), "no schema"));
            List<Batch> batches = new ArrayList<>();
            for (Message message = nextMessage(); message != null; message = nextMessage()) {
                message.header(header);
                batches.add(batch(layouts));
                in.position(Math.toIntExact(in.position() + message.bodyLength()));
            }
            sections.add(new Section(tag, batches));
        }
        return sections;
    }

    /** Moves to the message's body. Null at the end of a stream. */
    private @Nullable Message nextMessage() {
        if (in.getInt() != ArrowOutput.CONTINUATION) {
            throw new IllegalArgumentException("not an Arrow message");
        }
        int length = in.getInt();
        if (length == 0) {
            return null;
        }
        Message message = Message.getRootAsMessage(in.slice(in.position(), length));
        in.position(in.position() + length);
        return message;
    }

    private static List<Layout> layouts(Message message) {
        Schema schema = (Schema) message.header(new Schema());
        List<Layout> layouts = new ArrayList<>();
        for (int index = 0; index < schema.fieldsLength(); index++) {
            String name = schema.fields(index).name();
            switch (name) {
                case "long" -> layouts.add(Layout.LONG);
                case "bytes" -> layouts.add(Layout.BYTES);
                case "unscaled" -> layouts.add(Layout.NUMERIC);
                case "scale", "wide", "diff" -> {}
                default -> throw new IllegalArgumentException("unknown field " + name);
            }
        }
        return layouts;
    }

    private Batch batch(List<Layout> layouts) {
        int size = Math.toIntExact(header.length());
        nextBuffer = 0;
        List<Column> columns = new ArrayList<>(layouts.size());
        for (Layout layout : layouts) {
            columns.add(
                    switch (layout) {
                        case LONG -> longs(size);
                        case BYTES -> bytes(size);
                        case NUMERIC -> numerics(size);
                    });
        }
        return new Batch(columns, longs(size).values(), size);
    }

    private LongColumn longs(int size) {
        boolean[] nulls = nulls(size);
        long[] values = new long[size];
        buffer().asLongBuffer().get(values);
        for (int row = 1; differences && row < size; row++) {
            values[row] += values[row - 1];
        }
        return new LongColumn(values, nulls, size);
    }

    private BytesColumn bytes(int size) {
        boolean[] nulls = nulls(size);
        int[] offsets = new int[size + 1];
        buffer().asIntBuffer().get(offsets);
        for (int row = 1; differences && row <= size; row++) {
            offsets[row] += offsets[row - 1];
        }
        byte[] bytes = new byte[offsets[size]];
        buffer().get(bytes);
        return new BytesColumn(bytes, offsets, nulls, size);
    }

    private NumericColumn numerics(int size) {
        LongColumn unscaled = longs(size);
        nextBuffer++; // Scales have no NULLs of their own.
        byte[] scales = new byte[size];
        buffer().get(scales);
        BytesColumn digits = bytes(size);
        BigDecimal[] wide = null;
        if (digits.bytes().length > 0) {
            wide = new BigDecimal[size];
            ByteBuffer bytes = ByteBuffer.wrap(digits.bytes()).order(ByteOrder.LITTLE_ENDIAN);
            for (int row = 0; row < size; row++) {
                if (digits.length(row) > 0) {
                    int start = digits.start(row);
                    wide[row] = new BigDecimal(
                            new BigInteger(digits.bytes(), start + Integer.BYTES, digits.length(row) - Integer.BYTES),
                            bytes.getInt(start));
                }
            }
        }
        return new NumericColumn(unscaled.values(), scales, wide, unscaled.nulls(), size);
    }

    private boolean @Nullable [] nulls(int size) {
        ByteBuffer bitmap = buffer();
        if (!bitmap.hasRemaining()) {
            return null;
        }
        boolean[] nulls = new boolean[size];
        for (int row = 0; row < size; row++) {
            nulls[row] = ((bitmap.get(row >> 3) >> (row & 7)) & 1) == 0;
        }
        return nulls;
    }

    private ByteBuffer buffer() {
        Buffer buffer = header.buffers(nextBuffer++);
        return in.slice(Math.toIntExact(in.position() + buffer.offset()), Math.toIntExact(buffer.length()))
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
