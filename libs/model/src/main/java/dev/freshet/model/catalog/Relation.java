package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a query can read by name. */
public sealed interface Relation extends Stored permits Subsource, View {
    QualifiedName name();

    List<Field> columns();

    @Override
    default List<Type> types() {
        return Field.types(columns());
    }

    /** The same relation with other types, such as wider enums. The function gets an array's element type. */
    Relation retyped(UnaryOperator<Type> scalar);

    /** This definition with the types of a later one of the same relation. */
    default Relation typedAs(Relation later) {
        List<Type> known = types().stream().map(Type::scalar).toList();
        return retyped(type ->
                known.contains(type) ? later.types().get(known.indexOf(type)).scalar() : type);
    }
}
