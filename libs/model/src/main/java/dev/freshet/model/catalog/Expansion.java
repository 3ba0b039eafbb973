package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What an alias means in one catalog. It holds all that a query learns from the members that it does not read.
 *
 * @param serving as {@link Alias#serving}
 * @param key the columns that are the key of every member; there may be none
 * @param keyIsPrimary whether the key determines the other columns
 * @param hasKeyspaceIds whether every member has them
 */
public record Expansion(
        Target target,
        int serving,
        List<Field> columns,
        List<Integer> key,
        boolean keyIsPrimary,
        boolean hasKeyspaceIds) {
    public Expansion {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    /** The members whose rows it shows. */
    public List<QualifiedName> members() {
        return target.shown(serving);
    }

    Expansion retyped(UnaryOperator<Type> scalar) {
        return new Expansion(target, serving, Field.retyped(columns, scalar), key, keyIsPrimary, hasKeyspaceIds);
    }
}
