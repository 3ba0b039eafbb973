package dev.freshet.ingest.postgres.table;

import java.util.List;
import java.util.Optional;

/**
 * One row of {@code pg_class}, with what hangs on it.
 *
 * @param sqlName qualified and quoted
 * @param attachment changes whenever it joins or leaves a parent
 * @param publicationEntry the OID of what puts it in the publication; 0 unless all its changes are published
 * @param columns the live ones, by number
 * @param keys its valid primary key and replica identity index
 */
public record RelationShape(
        long oid,
        String schema,
        String name,
        String sqlName,
        char kind,
        char persistence,
        char identity,
        long fileNode,
        long attachment,
        long publicationEntry,
        boolean owned,
        boolean readable,
        boolean schemaUsable,
        boolean rowSecurity,
        List<Attribute> columns,
        List<UniqueKey> keys) {
    /**
     * A column.
     *
     * @param generated empty, or {@code s} for stored and {@code v} for virtual
     * @param version changes when it is given a type, even the one that it had. That makes its default anew, so the
     *     default's OID serves if there is one. Else it is the transaction that last altered the column in any way.
     */
    public record Attribute(
            int number, String name, long typeOid, int typeModifier, String typeName, String generated, long version) {}

    /**
     * A unique index on columns that are never NULL. It is not immediate if its constraint is deferrable.
     *
     * @param constraint the OID of its constraint, which outlasts a reindexing; 0 if it has none
     */
    public record UniqueKey(
            boolean primary, boolean identity, boolean immediate, long constraint, List<String> columns) {}

    Optional<Attribute> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findAny();
    }

    Optional<Attribute> column(int number) {
        return columns.stream().filter(column -> column.number() == number).findAny();
    }

    boolean sendsWholeRows() {
        return identity == 'f';
    }

    /** The index whose columns are sent with an update or a delete. PostgreSQL never uses a deferrable one. */
    Optional<UniqueKey> identityKey() {
        return keys.stream()
                .filter(key -> key.immediate() && (identity == 'd' ? key.primary() : identity == 'i' && key.identity()))
                .findAny();
    }

    /** Whether these columns are unique at every moment and sent with each change; for none, whether whole rows are. */
    boolean isIdentifiedBy(List<String> key) {
        if (key.isEmpty()) {
            return sendsWholeRows();
        }
        boolean sent = sendsWholeRows()
                || identityKey()
                        .filter(index -> index.columns().containsAll(key))
                        .isPresent();
        return sent && keys.stream().anyMatch(index -> index.immediate() && key.containsAll(index.columns()));
    }
}
