package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a query can read by name. */
public sealed interface Relation extends Stored permits Subsource, View {
    QualifiedName name();

    List<Field> columns();

    /** What a stored row has after the {@link #columns}. */
    default List<HiddenColumn> hidden() {
        return List.of();
    }

    @Override
    default List<Type> types() {
        List<Type> types = new ArrayList<>();
        columns().forEach(column -> types.add(column.type()));
        hidden().forEach(column -> types.add(column.field().type()));
        return List.copyOf(types);
    }

    Retention retain();

    Relation renamed(QualifiedName to);

    Relation retaining(Retention next);

    /** The same relation with other types, such as wider enums. The function gets an array's element type. */
    Relation retyped(UnaryOperator<Type> scalar);

    /** This definition with the types of a later one of the same relation. */
    default Relation typedAs(Relation later) {
        List<Type> known = types().stream().map(Type::scalar).toList();
        return retyped(type ->
                known.contains(type) ? later.types().get(known.indexOf(type)).scalar() : type);
    }
}
