package dev.freshet.model.upstream;

import dev.freshet.columns.type.EnumGrowth;
import dev.freshet.columns.type.Type;
import java.util.Map;

/**
 * A column of an upstream table.
 *
 * @param id what stays the same through a rename: in PostgreSQL, the column's number
 * @param labelsById if it holds an enum, the labels by what stays the same when one is renamed
 */
public record UpstreamColumn(String id, String name, Type type, Map<String, String> labelsById) {
    public UpstreamColumn {
        labelsById = Map.copyOf(labelsById);
    }

    public UpstreamColumn(String id, String name, Type type) {
        this(id, name, type, Map.of());
    }

    /** Whether values that were read as this column mean the same in a later one. An enum may only have gained labels. */
    public boolean stillReadsAs(UpstreamColumn later) {
        return EnumGrowth.covers(later.type, type)
                && later.labelsById.entrySet().containsAll(labelsById.entrySet());
    }

    UpstreamColumn namedAs(UpstreamColumn later) {
        return stillReadsAs(later) ? later : new UpstreamColumn(id, later.name, type, labelsById);
    }
}
