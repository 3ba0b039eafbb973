package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One export of an upstream table, with pinned columns.
 *
 * @param upstreamColumns for each column, the id of the upstream column whose text is cast to it
 * @param broken what upstream has lost that this reads, as a message; null while it can be fed. A broken subsource
 *     keeps the mirror that last fed it
 */
public record Subsource(
        long id,
        QualifiedName name,
        long sourceId,
        long mirrorId,
        List<Field> columns,
        List<String> upstreamColumns,
        List<Integer> key,
        @Nullable String broken)
        implements Relation {
    public Subsource {
        columns = List.copyOf(columns);
        upstreamColumns = List.copyOf(upstreamColumns);
        key = List.copyOf(key);
    }

    public Subsource(
            long id,
            QualifiedName name,
            long sourceId,
            long mirrorId,
            List<Field> columns,
            List<String> upstreamColumns,
            List<Integer> key) {
        this(id, name, sourceId, mirrorId, columns, upstreamColumns, key, null);
    }

    /** The same subsource, whole, computed from these columns of another mirror. */
    public Subsource movedTo(long mirror, List<String> columnIds) {
        return new Subsource(id, name, sourceId, mirror, columns, columnIds, key, null);
    }

    public Subsource brokenBy(String loss) {
        return new Subsource(id, name, sourceId, mirrorId, columns, upstreamColumns, key, loss);
    }

    @Override
    public List<Long> dependencies() {
        return List.of(sourceId, mirrorId);
    }
}
