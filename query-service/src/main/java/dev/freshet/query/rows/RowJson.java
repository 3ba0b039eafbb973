package dev.freshet.query.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.columns.json.JsonForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes what stands between a row's brackets, straight from columns. Immutable. */
public final class RowJson {
    /** By the identity of a plan's columns, so that its reads share one for as long as the plan is kept. */
    private static final Map<ValueFormat, LoadingCache<List<Field>, RowJson>> OBJECTS =
            Map.of(ValueFormat.JSON, objects(ValueFormat.JSON), ValueFormat.TEXT, objects(ValueFormat.TEXT));

    private final ValueFormat format;
    private final List<Type> types;
    private final List<byte[]> labels;
    private final JsonForm[] forms;

    private RowJson(List<Field> columns, ValueFormat format, List<byte[]> labels) {
        this.format = format;
        this.types = Field.types(columns);
        this.labels = labels;
        this.forms = types.stream().map(format::form).toArray(JsonForm[]::new);
    }

    /** Each value under its column's name. */
    public static RowJson object(List<Field> columns, ValueFormat format) {
        return Objects.requireNonNull(OBJECTS.get(format)).get(columns);
    }

    /** The values alone. */
    public static RowJson array(List<Field> columns, ValueFormat format) {
        return new RowJson(columns, format, Collections.nCopies(columns.size(), new byte[0]));
    }

    /** A batch's columns, for {@link #write}. */
    public Column[] shown(Batch batch) {
        Column[] columns = new Column[forms.length];
        Arrays.setAll(columns, index -> format.shown(batch.column(index), types.get(index)));
        return columns;
    }

    public void write(Column[] shown, int row, BytesColumn.Builder out) {
        for (int index = 0; index < forms.length; index++) {
            if (index > 0) {
                out.write((byte) ',');
            }
            byte[] label = labels.get(index);
            out.write(label, 0, label.length);
            forms[index].write(shown[index], row, out);
        }
    }

    /** The same rows as one column of what {@link #write} gives, each on one line. */
    public Batch render(Batch batch) {
        Column[] shown = shown(batch);
        BytesColumn.Builder out = new BytesColumn.Builder(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            write(shown, row, out);
            out.endValue();
        }
        BytesColumn rendered = out.build();
        if (types.stream().anyMatch(type -> type.scalar().kind() == Kind.JSON)) {
            // A json value keeps its white space, and within a string a line break is always escaped.
            byte[] bytes = rendered.bytes();
            for (int index = 0; index < bytes.length; index++) {
                bytes[index] = bytes[index] == '\n' || bytes[index] == '\r' ? (byte) ' ' : bytes[index];
            }
        }
        return batch.withColumns(List.of(rendered));
    }

    private static LoadingCache<List<Field>, RowJson> objects(ValueFormat format) {
        return Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .build(columns -> new RowJson(
                        columns, format, columns.stream().map(RowJson::label).toList()));
    }

    private static byte[] label(Field column) {
        BytesColumn.Builder label = new BytesColumn.Builder(1);
        byte[] name = column.name().getBytes(UTF_8);
        JsonText.writeString(name, 0, name.length, label);
        label.write((byte) ':');
        label.endValue();
        BytesColumn built = label.build();
        return Arrays.copyOf(built.bytes(), built.end(0));
    }
}
