package dev.freshet.query.stream;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.query.read.Answer;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.problem.Problem;
import dev.freshet.store.format.ArrowOutput;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.KeyValue;
import tools.jackson.databind.json.JsonMapper;

/** An Arrow IPC stream. Its schema's metadata has the read's time and notices, and each field's has its SQL type. */
public final class ArrowEncoding implements Encoding {
    private static final int METADATA_BYTES_PER_FIELD = 256;

    private final List<Field> columns;
    private final List<ArrowForm> forms;
    private final Map<String, String> annotations;

    public ArrowEncoding(Answer answer, ValueFormat format) {
        columns = answer.columns();
        forms = columns.stream()
                .map(column ->
                        format == ValueFormat.TEXT ? ArrowForms.text(column.type()) : ArrowForms.of(column.type()))
                .toList();
        annotations = Map.of(
                "freshet.time", Long.toString(answer.time()),
                "freshet.notices", JsonMapper.shared().writeValueAsString(answer.notices()));
    }

    @Override
    public byte[] opening() {
        ArrowOutput out = new ArrowOutput(METADATA_BYTES_PER_FIELD * (columns.size() + 1));
        int[] fields = new int[columns.size()];
        Arrays.setAll(
                fields,
                index -> field(
                        out.metadata(),
                        columns.get(index).name(),
                        forms.get(index),
                        Map.of("freshet.type", columns.get(index).type().toString())));
        out.writeSchema(fields, annotate(out.metadata(), annotations));
        return out.copyBytes();
    }

    @Override
    public byte[] rows(Batch batch) {
        ArrowOutput out = new ArrowOutput(
                Math.toIntExact(batch.retainedBytes() + (long) METADATA_BYTES_PER_FIELD * (forms.size() + 1)));
        for (int index = 0; index < forms.size(); index++) {
            try {
                forms.get(index).values().accept(batch.column(index), out);
            } catch (FreshetException misfit) {
                throw new FreshetException(
                                misfit.code(), "column \"" + columns.get(index).name() + "\": " + misfit.detail())
                        .withHint("Cast the column to text, or ask for the format text.");
            }
        }
        out.writeBatch(batch.size());
        return out.copyBytes();
    }

    @Override
    public byte[] closing(long rowCount) {
        ArrowOutput out = new ArrowOutput(Long.BYTES);
        out.writeEnd();
        return out.copyBytes();
    }

    /**
     * Arrow has no message for an error, and its readers take a stream that ends between messages for a whole one. So
     * this is a message that ends early, which every reader refuses. Its bytes are the problem, on a line of its own.
     */
    @Override
    public byte[] failure(Problem problem) {
        byte[] json = JsonMapper.shared().writeValueAsBytes(problem);
        int length = json.length + 2;
        return ByteBuffer.allocate(2 * Integer.BYTES + length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(ArrowOutput.CONTINUATION)
                .putInt((length + Long.BYTES) & -Long.BYTES)
                .put((byte) '\n')
                .put(json)
                .put((byte) '\n')
                .array();
    }

    private static int field(FlatBufferBuilder metadata, String name, ArrowForm form, Map<String, String> annotations) {
        ArrowForm element = form.element();
        int[] children = element == null ? new int[0] : new int[] {field(metadata, "item", element, Map.of())};
        Map<String, String> all = new HashMap<>(annotations);
        if (form.extension() != null) {
            all.put("ARROW:extension:name", form.extension());
            all.put("ARROW:extension:metadata", "");
        }
        return org.apache.arrow.flatbuf.Field.createField(
                metadata,
                metadata.createString(name),
                true,
                form.kind(),
                form.type().applyAsInt(metadata),
                0,
                org.apache.arrow.flatbuf.Field.createChildrenVector(metadata, children),
                annotate(metadata, all));
    }

    private static int annotate(FlatBufferBuilder metadata, Map<String, String> annotations) {
        int[] pairs = new TreeMap<>(annotations)
                .entrySet().stream()
                        .mapToInt(pair -> KeyValue.createKeyValue(
                                metadata, metadata.createString(pair.getKey()), metadata.createString(pair.getValue())))
                        .toArray();
        return metadata.createVectorOfTables(pairs);
    }
}
