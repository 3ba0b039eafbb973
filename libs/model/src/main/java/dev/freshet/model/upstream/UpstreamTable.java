package dev.freshet.model.upstream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An upstream table, with its partitions or inheritance children; or a topic, decoded in one way.
 *
 * @param id what stays the same through a rename: in PostgreSQL, the OID
 * @param schema {@link #NO_SCHEMA} for a topic
 * @param key the indexes of the columns that identify a row within one member at every moment; empty if none do, and
 *     then the upstream sends whole old rows
 * @param origin the cluster and database within which the ids mean something; only ever compared for equality
 * @param generated the columns that are not streamed; {@code columns} has none of them
 * @param decoding how it is made of a topic's records; null if it is no topic
 */
public record UpstreamTable(
        String id,
        String schema,
        String name,
        List<UpstreamColumn> columns,
        List<Integer> key,
        String origin,
        List<GeneratedColumn> generated,
        @Nullable Decoding decoding) {
    public static final String NO_SCHEMA = "";

    public UpstreamTable {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        generated = List.copyOf(generated);
    }

    /** A table that is no topic. */
    public UpstreamTable(
            String id,
            String schema,
            String name,
            List<UpstreamColumn> columns,
            List<Integer> key,
            String origin,
            List<GeneratedColumn> generated) {
        this(id, schema, name, columns, key, origin, generated, null);
    }

    /** A table whose origin is not known. */
    public UpstreamTable(String id, String schema, String name, List<UpstreamColumn> columns, List<Integer> key) {
        this(id, schema, name, columns, key, "");
    }

    /** A table that streams all its columns. */
    public UpstreamTable(
            String id, String schema, String name, List<UpstreamColumn> columns, List<Integer> key, String origin) {
        this(id, schema, name, columns, key, origin, List.of());
    }

    /** The name for messages. It is not SQL. */
    public String qualifiedName() {
        return schema.equals(NO_SCHEMA) ? name : schema + "." + name;
    }

    public UpstreamTable decodedAs(Decoding how) {
        return new UpstreamTable(id, schema, name, columns, key, origin, generated, how);
    }

    /** The streamed and the generated columns, in the table's order. */
    public List<UpstreamColumn> readable() {
        List<UpstreamColumn> all = new ArrayList<>(columns);
        generated.forEach(column -> all.add(Math.min(column.place(), all.size()), column.column()));
        return List.copyOf(all);
    }

    public Optional<UpstreamColumn> find(String columnId) {
        return readable().stream()
                .filter(column -> column.id().equals(columnId))
                .findAny();
    }

    public Optional<GeneratedColumn> findGenerated(String columnId) {
        return generated.stream()
                .filter(column -> column.column().id().equals(columnId))
                .findAny();
    }

    public UpstreamTable withGenerated(List<GeneratedColumn> others) {
        return new UpstreamTable(id, schema, name, columns, key, origin, others, decoding);
    }

    /** The same table with only its key, some of its {@link #readable} columns, and those that they are computed from. A topic stays whole, since its records may be gone by the time that another column is wanted. */
    public UpstreamTable narrowedTo(Collection<UpstreamColumn> read) {
        if (decoding != null) {
            return this;
        }
        Set<String> ids = new HashSet<>();
        read.forEach(column -> ids.add(column.id()));
        key.forEach(index -> ids.add(columns.get(index).id()));
        List<GeneratedColumn> computed = generated.stream()
                .filter(column -> ids.contains(column.column().id()))
                .toList();
        computed.forEach(column -> column.operands().forEach(operand -> ids.add(operand.id())));
        List<UpstreamColumn> kept =
                columns.stream().filter(column -> ids.contains(column.id())).toList();
        List<Integer> keptKey =
                key.stream().map(columns::get).map(kept::indexOf).toList();
        return new UpstreamTable(id, schema, name, kept, keptKey, origin, computed);
    }

    /** This table with the names and new enum labels of a later description. Its shape stays, whatever else has changed. */
    public UpstreamTable namedAs(UpstreamTable later) {
        List<UpstreamColumn> renamed = columns.stream()
                .map(column -> later.find(column.id()).map(column::namedAs).orElse(column))
                .toList();
        List<GeneratedColumn> respelled = generated.stream()
                .map(known -> later.findGenerated(known.column().id())
                        .filter(now -> now.version().equals(known.version()))
                        .orElse(known))
                .toList();
        return new UpstreamTable(id, later.schema, later.name, renamed, key, origin, respelled, decoding);
    }

    /** Whether the two describe one table, perhaps at different times, so that their columns' ids compare. */
    public boolean isSameTableAs(UpstreamTable other) {
        return id.equals(other.id) && origin.equals(other.origin) && Objects.equals(decoding, other.decoding);
    }
}
