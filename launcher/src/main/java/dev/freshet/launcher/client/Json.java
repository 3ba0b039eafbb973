package dev.freshet.launcher.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * A JSON value whose scalars are all text. It uses only Jackson's streams, as loading its mapper would double the time
 * that a command takes.
 */
record Json(@Nullable String text, List<Json> elements, Map<String, Json> fields) {
    private static final Json NULL = new Json(null, List.of(), Map.of());
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    static Json parse(String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            return parser.nextToken() == null ? NULL : read(parser);
        }
    }

    /** A missing field reads as null. */
    Json get(String name) {
        return fields.getOrDefault(name, NULL);
    }

    private static Json read(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_ARRAY) {
            List<Json> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(parser));
            }
            return new Json(null, elements, Map.of());
        }
        if (token == JsonToken.START_OBJECT) {
            Map<String, Json> fields = new HashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                fields.put(name, read(parser));
            }
            return new Json(null, List.of(), fields);
        }
        return token == JsonToken.VALUE_NULL ? NULL : new Json(parser.getString(), List.of(), Map.of());
    }
}
