package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import java.util.List;

/**
 * A query whose answer is kept current.
 *
 * @param query the SQL as the user wrote it; its owner plans it anew, so plans are never stored
 * @param inputs the relations that the query's names are bound to
 */
public record View(long id, QualifiedName name, String query, List<Field> columns, List<Integer> key, List<Long> inputs)
        implements Relation {
    public View {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        inputs = List.copyOf(inputs);
    }

    @Override
    public List<Long> dependencies() {
        return inputs;
    }
}
