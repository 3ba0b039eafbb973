package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import java.util.List;

/**
 * One export of an upstream table, with pinned columns.
 *
 * @param upstreamColumns for each column, the id of the upstream column whose text is cast to it
 */
public record Subsource(
        long id,
        QualifiedName name,
        long sourceId,
        long mirrorId,
        List<Field> columns,
        List<String> upstreamColumns,
        List<Integer> key)
        implements Relation {
    public Subsource {
        columns = List.copyOf(columns);
        upstreamColumns = List.copyOf(upstreamColumns);
        key = List.copyOf(key);
    }

    @Override
    public List<Long> dependencies() {
        return List.of(sourceId, mirrorId);
    }
}
