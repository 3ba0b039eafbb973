package dev.freshet.model.upstream;

import java.util.List;

/**
 * An upstream table, with its partitions or inheritance children.
 *
 * @param id what stays the same through a rename: in PostgreSQL, the OID
 * @param key the indexes of the columns that identify a row within one member at every moment; empty if none do, and
 *     then the upstream sends whole old rows
 * @param origin the cluster and database within which the ids mean something; only ever compared for equality
 */
public record UpstreamTable(
        String id, String schema, String name, List<UpstreamColumn> columns, List<Integer> key, String origin) {
    public UpstreamTable {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    /** A table whose origin is not known. */
    public UpstreamTable(String id, String schema, String name, List<UpstreamColumn> columns, List<Integer> key) {
        this(id, schema, name, columns, key, "");
    }

    /** The same table with only some columns, among which is its key. */
    public UpstreamTable narrowedTo(List<UpstreamColumn> kept) {
        List<Integer> keptKey =
                key.stream().map(columns::get).map(kept::indexOf).toList();
        return new UpstreamTable(id, schema, name, kept, keptKey, origin);
    }

    /** Whether the two describe one table, perhaps at different times, so that their columns' ids compare. */
    public boolean isSameTableAs(UpstreamTable other) {
        return id.equals(other.id) && origin.equals(other.origin);
    }
}
