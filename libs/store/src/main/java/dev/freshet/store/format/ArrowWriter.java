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
import org.apache.arrow.flatbuf.Binary;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;

/** Writes a frame's body. */
final class ArrowWriter {
    /** Where the buffers of a column lie in the body. Those bytes depend on nothing but the column. */
    record Span(Column column, int start, int end) {}

    private final List<Span> spans = new ArrayList<>();
    private final ArrowOutput out;
    private final FlatBufferBuilder metadata;

    ArrowWriter(List<Section> sections) {
        long expectedBytes = 0;
        for (Section section : sections) {
            for (Batch batch : section.batches()) {
                expectedBytes += batch.retainedBytes() + 256L * (batch.width() + 1);
            }
        }
        out = new ArrowOutput((int) Math.min(expectedBytes, 1 << 26));
        metadata = out.metadata();
        for (Section section : sections) {
            out.writeTag(section.tag());
            Batch first = section.batches().get(0);
            writeSchema(first);
            for (Batch batch : section.batches()) {
                checkLayouts(first, batch);
                writeBatch(batch);
            }
            out.writeEnd();
        }
    }

    /** The body is the first {@link #length()} of these. */
    byte[] bytes() {
        return out.bytes();
    }

    int length() {
        return out.length();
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
                out.addLongs(longs.values(), longs.nulls(), size);
            } else if (column instanceof BytesColumn bytes) {
                out.addBytes(bytes);
            } else {
                addNumerics((NumericColumn) column);
            }
            firstBuffers[index + 1] = out.bufferCount();
        }
        out.addLongs(batch.diffs(), null, size);
        int[] starts = out.writeBatch(size);
        for (int index = 0; index < batch.width(); index++) {
            spans.add(new Span(batch.column(index), starts[firstBuffers[index]], starts[firstBuffers[index + 1]]));
        }
    }

    private void addNumerics(NumericColumn column) {
        int size = column.size();
        out.addLongs(column.unscaled(), column.nulls(), size);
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
        out.addBytes(wide.build());
    }
}
