package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.QualifiedName;
import java.util.List;

/**
 * What planning needs to know about a relation.
 *
 * @param id what the plan calls the relation; any number will do for one that is not in the catalog
 * @param key the columns by which its rows are sorted; there may be none
 * @param keyIsPrimary whether {@code key} is the upstream table's primary key
 * @param indexes the keys of the other orders in which reads can have its rows
 * @param estimatedRows only steers the order of joins
 */
public record Table(
        long id,
        QualifiedName name,
        List<Field> columns,
        List<Integer> key,
        boolean keyIsPrimary,
        List<List<Integer>> indexes,
        long estimatedRows) {
    public Table {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        indexes = List.copyOf(indexes);
    }

    /** A small relation with no key, such as a system relation. */
    public static Table unkeyed(long id, QualifiedName name, List<Field> columns) {
        return new Table(id, name, columns, List.of(), false, List.of(), 0);
    }
}
