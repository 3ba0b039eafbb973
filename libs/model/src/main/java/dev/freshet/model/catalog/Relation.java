package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.List;

/** What a query can read by name. */
public sealed interface Relation extends Stored permits Subsource, View {
    QualifiedName name();

    List<Field> columns();

    @Override
    default List<Type> types() {
        return Field.types(columns());
    }
}
