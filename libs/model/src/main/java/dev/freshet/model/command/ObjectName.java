package dev.freshet.model.command;

import dev.freshet.model.catalog.QualifiedName;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An object, by kind and name.
 *
 * @param schema present exactly when the kind lives in a schema
 */
public record ObjectName(ObjectKind kind, @Nullable String schema, String name) {
    public ObjectName {
        if (kind.inSchema() != (schema != null)) {
            throw new IllegalArgumentException("wrong form of name for a " + kind.words());
        }
    }

    public static ObjectName of(ObjectKind kind, String name) {
        return new ObjectName(kind, null, name);
    }

    public static ObjectName of(ObjectKind kind, QualifiedName name) {
        return new ObjectName(kind, name.schema(), name.name());
    }

    /** The name of an object that lives in a schema. */
    public QualifiedName qualifiedName() {
        return new QualifiedName(Objects.requireNonNull(schema, "not in a schema"), name);
    }

    /** For messages, such as {@code materialized view "sales.revenue"}. */
    @Override
    public String toString() {
        return kind.words() + " \"" + (schema == null ? name : qualifiedName()) + "\"";
    }
}
