package dev.freshet.model.upstream;

import java.util.List;

/**
 * An upstream table, with its partitions or inheritance children.
 *
 * @param id what stays the same through a rename: in PostgreSQL, the OID
 * @param key the indexes of the columns that identify a row within one member at every moment; empty if none do, and
 *     then the upstream sends whole old rows
 */
public record UpstreamTable(String id, String schema, String name, List<UpstreamColumn> columns, List<Integer> key) {
    public UpstreamTable {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }
}
