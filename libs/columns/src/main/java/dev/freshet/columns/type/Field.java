package dev.freshet.columns.type;

import java.util.List;

/** A named column of a relation or a result. */
public record Field(String name, Type type) {
    public static List<Type> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }
}
