package dev.freshet.ingest.mysql.history;

import java.util.Map;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * All that is known of schemas as of a boundary, with which it is stored.
 *
 * @param layouts of the followed mirrors, by id
 */
public record History(Map<Long, Layout> layouts, Renames renames) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    /** Reads a stored history, which is empty before the first boundary. */
    public static History parse(String text) {
        return text.isEmpty() ? new History(Map.of(), Renames.NONE) : JSON.readValue(text, History.class);
    }

    public String format() {
        return JSON.writeValueAsString(this);
    }
}
