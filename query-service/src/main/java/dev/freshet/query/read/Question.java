package dev.freshet.query.read;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One query, and its parameters.
 *
 * @param parameters JSON values as Java's: null, strings, numbers, booleans, lists and maps
 */
public record Question(String sql, List<? extends @Nullable Object> parameters) {
    /** Each parameter's text form. A list is an array where the query wants one, and otherwise JSON, as a map is. */
    List<@Nullable String> texts(List<Type> types) {
        List<@Nullable String> texts = new ArrayList<>(parameters.size());
        for (Object value : parameters) {
            Type type = texts.size() < types.size() ? types.get(texts.size()) : Type.TEXT;
            texts.add(value == null ? null : text(value, type));
        }
        return texts;
    }

    private static String text(Object value, Type type) {
        if (value instanceof List<?> elements && type.kind() == Kind.ARRAY) {
            return elements.stream().map(element -> element(element, type)).collect(Collectors.joining(",", "{", "}"));
        }
        return value instanceof List || value instanceof Map
                ? JsonMapper.shared().writeValueAsString(value)
                : value.toString();
    }

    private static String element(@Nullable Object value, Type array) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value, array);
        return value instanceof List ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
