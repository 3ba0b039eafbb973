package dev.freshet.ingest.mysql.table;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.value.MysqlColumn;
import dev.freshet.ingest.mysql.value.ValueForm;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server's catalog had it at one moment.
 *
 * @param columns all of them, in the binlog's order
 * @param keys the indexes that identify every row, best first
 * @param flaw why it cannot be followed; null if it can
 */
public record MysqlTable(
        String schema,
        String name,
        List<MysqlColumn> columns,
        List<Key> keys,
        @Nullable Flaw flaw) {
    /** Partitions are not told apart, so a mirror's rows all have this member. */
    public static final long MEMBER = 0;

    /** Ids are names, which mean the same on any server. */
    private static final String ORIGIN = "mysql";

    /** A problem, in words that go on from the name of its table, and its fix. */
    public record Flaw(String problem, String fix) {}

    /** A unique index on readable columns that are never NULL. */
    public record Key(String index, List<String> columns) {}

    public MysqlTable {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
    }

    public static FreshetException changed(String table, String how) {
        return new FreshetException(ErrorCode.UPSTREAM_CHANGED, "the upstream table " + table + " changed: " + how);
    }

    public Optional<FreshetException> unusable() {
        return Optional.ofNullable(flaw)
                .map(why -> new FreshetException(
                                ErrorCode.UPSTREAM_TABLE_UNUSABLE, schema + "." + name + " " + why.problem())
                        .withHint(why.fix()));
    }

    /** The table as it would be followed from today. */
    public UpstreamTable describe() {
        List<UpstreamColumn> read = columns.stream()
                .filter(MysqlTable::isReadable)
                .map(column -> new UpstreamColumn(
                        column.name(), column.name(), ValueForm.of(column).type()))
                .toList();
        List<String> names = read.stream().map(UpstreamColumn::name).toList();
        List<String> key = keys.isEmpty() ? List.of() : keys.get(0).columns();
        return new UpstreamTable(
                MysqlSql.quote(schema, name),
                schema,
                name,
                read,
                key.stream().map(names::indexOf).toList(),
                ORIGIN);
    }

    /** Why a mirror's table, given under today's names, no longer fits this one. */
    public Optional<String> difference(UpstreamTable pinned) {
        for (UpstreamColumn column : pinned.columns()) {
            Optional<ValueForm> form =
                    column(column.name()).filter(MysqlTable::isReadable).map(ValueForm::of);
            if (form.isEmpty()) {
                return Optional.of("column \"" + column.name() + "\" was dropped");
            }
            if (!form.get().type().equals(column.type())) {
                return Optional.of("column \"" + column.name() + "\" has another type");
            }
        }
        // Whole old rows always come, so a mirror without a key can do without one that is added.
        return pinned.key().isEmpty() || keyFor(pinned).isPresent()
                ? Optional.empty()
                : Optional.of("its key has changed");
    }

    /** The index that keeps a mirror's key unique, if it has one. */
    public Optional<Key> keyFor(UpstreamTable pinned) {
        List<String> pinnedKey = pinned.key().stream()
                .map(index -> pinned.columns().get(index).name())
                .toList();
        return keys.stream()
                .filter(key -> key.columns().stream()
                        .allMatch(part -> pinnedKey.stream().anyMatch(part::equalsIgnoreCase)))
                .findFirst();
    }

    /** The forms of the columns of a table that has no {@link #difference}, in its order. */
    public List<ValueForm> forms(UpstreamTable pinned) {
        return pinned.columns().stream()
                .map(column -> ValueForm.of(column(column.name()).orElseThrow()))
                .toList();
    }

    /** The server takes no notice of the case of a column's name. */
    public Optional<MysqlColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .findFirst();
    }

    /** A virtual column's value can change without a write, and differ between a writer's session and ours. */
    static boolean isReadable(MysqlColumn column) {
        return !column.virtual() && ValueForm.find(column).isPresent();
    }
}
