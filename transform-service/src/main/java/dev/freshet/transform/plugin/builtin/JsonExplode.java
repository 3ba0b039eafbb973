package dev.freshet.transform.plugin.builtin;

import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.plugin.Call;
import dev.freshet.plugin.Column;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A row for each element of an array in a JSON document, with fields converted as {@code jsonb_to_record} does. */
public final class JsonExplode implements Plugin {
    @Override
    public String name() {
        return "json_explode";
    }

    @Override
    public Set<String> parameters() {
        return Set.of("column", "path", "ordinal");
    }

    @Override
    public Transform prepare(Call call) {
        String column = call.input(call.parameter("column"), String.class).name();
        String place = call.parameter("path");
        JsonPath path = new JsonPath(place);
        Ordinal ordinal = Ordinal.of(call);
        List<Column> fields = call.outputs().stream()
                .filter(field -> !call.hasInput(field.name()))
                .toList();
        return (input, output) -> {
            String document = input.text(column);
            Jsonb found = document == null ? null : path.find(document);
            if (found instanceof Jsonb.JsonArray array) {
                long position = 0;
                for (Jsonb element : array.elements()) {
                    for (Column field : fields) {
                        output.setText(field.name(), text(member(element, field.name()), field.sqlType()));
                    }
                    ordinal.emit(output, ++position);
                }
            } else if (found != null && !(found instanceof Jsonb.JsonNull)) {
                throw new IllegalArgumentException(place + " is not an array, but " + print(found));
            }
        };
    }

    private static @Nullable Jsonb member(Jsonb element, String name) {
        if (element instanceof Jsonb.JsonObject object) {
            return object.members().get(name);
        }
        return name.equals("value") ? element : null;
    }

    /** The text from which a column of this type reads the value. */
    private static @Nullable String text(@Nullable Jsonb value, String sqlType) {
        if (value == null || value instanceof Jsonb.JsonNull) {
            return null;
        } else if (sqlType.equals("json") || sqlType.equals("jsonb")) {
            return print(value);
        } else if (value instanceof Jsonb.JsonArray array && sqlType.endsWith("[]")) {
            return arrayText(array, sqlType.substring(0, sqlType.length() - "[]".length()));
        }
        return value instanceof Jsonb.JsonString string ? string.value() : print(value);
    }

    private static String arrayText(Jsonb.JsonArray array, String elementType) {
        StringJoiner items = new StringJoiner(",", "{", "}");
        boolean nested = !array.elements().isEmpty() && array.elements().get(0) instanceof Jsonb.JsonArray;
        for (Jsonb element : array.elements()) {
            if (nested && element instanceof Jsonb.JsonArray inner) {
                items.add(arrayText(inner, elementType));
            } else {
                String text = text(element, elementType);
                items.add(
                        text == null ? "NULL" : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
            }
        }
        return items.toString();
    }

    private static String print(Jsonb value) {
        BytesColumn.Builder out = new BytesColumn.Builder(1);
        JsonText.append(value, out);
        return out.build().copyString(0);
    }
}
