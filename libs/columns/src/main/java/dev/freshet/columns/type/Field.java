package dev.freshet.columns.type;

import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/** A named column of a relation or a result. */
public record Field(String name, Type type) implements Serializable {
    public static List<Type> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    public static List<Field> retyped(List<Field> fields, UnaryOperator<Type> scalar) {
        return fields.stream()
                .map(field -> new Field(field.name, field.type.mapScalar(scalar)))
                .toList();
    }
}
