package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.RelationShape;
import dev.freshet.ingest.postgres.table.TableShape;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A publication that the upstream's owner keeps, as it was at one moment, and whether it streams all of a table. */
final class GivenPublication {
    /** JSON reads the columns that only later versions have. */
    private static final String OPTIONS = """
            SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate, pubviaroot, to_jsonb(p) ->> 'pubgencols' = 'n'
            FROM pg_publication p WHERE pubname = ?""";

    private static final String ENTRIES = """
            SELECT c.oid::int8, relispartition, to_jsonb(r) ->> 'prqual' IS NOT NULL, to_jsonb(r) ->> 'prattrs' IS NOT NULL
            FROM pg_publication p CROSS JOIN pg_get_publication_tables(pubname::text) t JOIN pg_class c ON c.oid = t.relid
            LEFT JOIN pg_publication_rel r ON prpubid = p.oid AND prrelid = c.oid WHERE pubname = ?""";

    private record Options(boolean allOperations, boolean viaRoot, boolean omitsGenerated) {}

    private record Entry(boolean partition, boolean filtersRows, boolean listsColumns) {}

    private final String sqlName;
    private final Options options;
    private final Map<Long, Entry> entries;

    private GivenPublication(String sqlName, Options options, Map<Long, Entry> entries) {
        this.sqlName = sqlName;
        this.options = options;
        this.entries = entries;
    }

    /** Throws unless it exists and publishes every operation. */
    static GivenPublication read(Sql sql, String name) throws SQLException {
        String sqlName = Sql.quote(name);
        Options options = sql
                .list(OPTIONS, row -> new Options(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3)), name)
                .stream()
                .findAny()
                .orElseThrow(() -> refusal(
                        "the upstream has no publication " + sqlName,
                        "CREATE PUBLICATION " + sqlName + " FOR TABLE ..."));
        if (!options.allOperations()) {
            throw refusal(
                    "the publication " + sqlName + " leaves out some of insert, update, delete and truncate",
                    "ALTER PUBLICATION " + sqlName + " SET (publish = 'insert, update, delete, truncate')");
        }
        Map<Long, Entry> entries = new HashMap<>();
        sql.list(
                        ENTRIES,
                        row -> Map.entry(
                                row.getLong(1), new Entry(row.getBoolean(2), row.getBoolean(3), row.getBoolean(4))),
                        name)
                .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return new GivenPublication(sqlName, options, entries);
    }

    /** Whether it has any part of a table, well or badly. */
    boolean mentions(TableShape table) {
        return entries.containsKey(table.root().oid())
                || table.members().stream().anyMatch(member -> entries.containsKey(member.oid()));
    }

    /** Why the stream would not have every change to a table. */
    Optional<FreshetException> gap(TableShape table) {
        return table.members().stream()
                .flatMap(member -> gap(table, member).stream())
                .findFirst();
    }

    private Optional<FreshetException> gap(TableShape table, RelationShape member) {
        String subject = "the publication " + sqlName;
        String alter = "ALTER PUBLICATION " + sqlName;
        Entry entry = entries.get(member.oid());
        if (options.viaRoot() && (table.root().kind() == 'p' || (entry != null && entry.partition()))) {
            return Optional.of(refusal(
                    subject + " publishes " + table.root().sqlName()
                            + " through its root, which hides a partition's truncation",
                    alter + " SET (publish_via_partition_root = false)"));
        }
        if (entry == null) {
            return Optional.of(
                    refusal(subject + " does not have " + member.sqlName(), alter + " ADD TABLE " + member.sqlName()));
        }
        if (entry.filtersRows() || entry.listsColumns()) {
            return Optional.of(refusal(
                    subject + " has a " + (entry.filtersRows() ? "row filter" : "column list") + " for "
                            + member.sqlName(),
                    alter + " DROP TABLE ONLY " + member.sqlName() + "; " + alter + " ADD TABLE ONLY "
                            + member.sqlName()));
        }
        if (options.omitsGenerated()
                && member.columns().stream()
                        .anyMatch(column -> column.generated().equals("s"))) {
            return Optional.of(refusal(
                    subject + " leaves out the generated columns of " + member.sqlName(),
                    alter + " SET (publish_generated_columns = stored)"));
        }
        return Optional.empty();
    }

    private static FreshetException refusal(String detail, String statement) {
        return new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, detail)
                .withHint("Run upstream: " + statement + ";");
    }
}
