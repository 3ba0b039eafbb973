package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A subsource's {@code TRANSFORM USING}.
 *
 * @param parameters each value as text
 * @param input the select list, which is what the plugin is given of each row
 */
public record PluginCall(String plugin, Map<String, String> parameters, List<Field> input) {
    public PluginCall {
        parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
        input = List.copyOf(input);
    }
}
