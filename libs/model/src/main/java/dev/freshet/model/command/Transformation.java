package dev.freshet.model.command;

import dev.freshet.columns.type.Field;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@code TRANSFORM USING plugin (parameters) RETURNS (returns)}, with each parameter's value as text. */
public record Transformation(String plugin, Map<String, String> parameters, List<Field> returns) {
    public Transformation {
        parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
        returns = List.copyOf(returns);
    }
}
