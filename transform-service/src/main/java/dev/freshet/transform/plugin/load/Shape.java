package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.plugin.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns that a plugin reads, or those that it returns. */
final class Shape {
    private final String place;
    private final List<Field> fields;
    private final List<Values> values;
    private final Map<String, Integer> indexes = new HashMap<>();

    /** @param place what messages call these columns */
    Shape(String place, List<Field> fields) {
        this.place = place;
        this.fields = fields;
        this.values = fields.stream().map(field -> new Values(field.type())).toList();
        for (Field field : fields) {
            if (indexes.put(field.name(), indexes.size()) != null) {
                throw new FreshetException(
                        ErrorCode.INVALID_STATEMENT,
                        "column \"" + field.name() + "\" is in " + place + " more than once");
            }
        }
    }

    List<Field> fields() {
        return fields;
    }

    Values values(int index) {
        return values.get(index);
    }

    /** A column's index, or -1. */
    int find(String name) {
        return indexes.getOrDefault(name, -1);
    }

    int require(String name) {
        int index = find(name);
        if (index < 0) {
            throw new IllegalArgumentException(place + " has no column \"" + name + "\"");
        }
        return index;
    }

    List<Column> columns() {
        return fields.stream()
                .map(field -> new Column(
                        field.name(),
                        field.type().toString(),
                        values(find(field.name())).javaType()))
                .toList();
    }
}
