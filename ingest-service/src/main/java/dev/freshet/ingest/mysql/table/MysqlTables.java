package dev.freshet.ingest.mysql.table;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.connection.MysqlFailures;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a server's tables by name. */
public final class MysqlTables {
    private static final String NAMES = "SELECT table_schema, table_name FROM information_schema.tables WHERE ";
    private static final String ALL =
            NAMES + "table_schema = ? AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 2";
    private static final String IN_ANY_CASE =
            NAMES + "lower(table_schema) = lower(?) AND lower(table_name) = lower(?) ORDER BY 1, 2";

    private record Name(String schema, String table) {
        @Override
        public String toString() {
            return schema + "." + table;
        }
    }

    private MysqlTables() {}

    /**
     * Checks the server and describes tables.
     *
     * @param names null for all that can be followed in the URL's database
     */
    public static Description describe(MysqlSql sql, @Nullable List<TableName> names) throws SQLException {
        ServerChecks.check(sql);
        checkDatabase(sql);
        List<MysqlTable> tables = new ArrayList<>();
        if (names == null) {
            for (Name name : names(sql, ALL, database(sql))) {
                read(sql, name.schema(), name.table()).ifPresent(tables::add);
            }
        } else {
            for (TableName name : names) {
                tables.add(find(sql, new Name(name.schema() == null ? database(sql) : name.schema(), name.name())));
            }
        }
        List<UpstreamTable> described = new ArrayList<>();
        List<String> notices = new ArrayList<>();
        for (MysqlTable table : tables) {
            if (names == null && table.flaw() != null) {
                table.unusable().ifPresent(why -> notices.add("Left out: " + why.detail() + ". " + why.hint()));
                continue;
            }
            obstacle(sql, table).ifPresent(why -> {
                throw why;
            });
            described.add(table.describe());
            notices.addAll(TableChecks.notices(sql, table));
        }
        return new Description(described, notices);
    }

    /** What has a table's name today. */
    public static Relocated relocate(MysqlSql sql, UpstreamTable known) throws SQLException {
        MysqlTable table = read(sql, known.schema(), known.name()).orElse(null);
        if (table == null) {
            return new Relocated(
                    null, "the upstream table " + known.qualifiedName() + " was dropped, or may no longer be read");
        }
        return obstacle(sql, table)
                .map(why -> new Relocated(null, why.detail() + ". " + why.hint()))
                .orElseGet(() -> new Relocated(table.describe(), null));
    }

    /**
     * Keeps DDL away from a table until the transaction ends, and reads it. Fails if it no longer fits its mirror.
     *
     * @param pinned the mirror's table, under today's names
     */
    public static MysqlTable hold(MysqlSql sql, UpstreamTable pinned) throws SQLException {
        try {
            sql.execute("SELECT 1 FROM " + MysqlSql.quote(pinned.schema(), pinned.name()) + " LIMIT 0");
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlFailures.NO_SUCH_TABLE && e.getErrorCode() != MysqlFailures.NO_SUCH_DATABASE) {
                throw e;
            }
        }
        MysqlTable table = read(sql, pinned.schema(), pinned.name())
                .orElseThrow(() -> MysqlTable.changed(pinned.qualifiedName(), "it was dropped"));
        table.unusable()
                .or(() -> table.difference(pinned).map(how -> MysqlTable.changed(pinned.qualifiedName(), how)))
                .ifPresent(why -> {
                    throw why;
                });
        return table;
    }

    /** Empty also if the account has no privilege on the table. */
    public static Optional<MysqlTable> read(MysqlSql sql, String schema, String name) throws SQLException {
        return TableReader.read(sql, schema, name);
    }

    /** The server's own rough count. */
    public static long estimateRows(MysqlSql sql, UpstreamTable table) throws SQLException {
        return sql.number(
                "SELECT coalesce(max(table_rows), 0) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                table.schema(),
                table.name());
    }

    private static Optional<FreshetException> obstacle(MysqlSql sql, MysqlTable table) throws SQLException {
        return table.flaw() == null ? TableChecks.obstacle(sql, table) : table.unusable();
    }

    /** SQL has folded a name that was not quoted, so any case does if only one table has it. */
    private static MysqlTable find(MysqlSql sql, Name name) throws SQLException {
        Optional<MysqlTable> table = read(sql, name.schema(), name.table());
        if (table.isEmpty()) {
            List<Name> similar = names(sql, IN_ANY_CASE, name.schema(), name.table());
            if (similar.size() > 1) {
                throw new FreshetException(
                                ErrorCode.AMBIGUOUS_NAME, name + " could be any of the upstream tables " + similar)
                        .withHint("Write the name in double quotes, in its own case.");
            }
            if (!similar.isEmpty()) {
                table = read(sql, similar.get(0).schema(), similar.get(0).table());
            }
        }
        if (table.isEmpty()) {
            throw new FreshetException(
                            ErrorCode.UNKNOWN_NAME,
                            "the upstream has no table " + name + " that " + sql.account() + " may read")
                    .withHint("If it exists, run upstream: GRANT SELECT ON "
                            + MysqlSql.quote(name.schema(), name.table()) + " TO " + sql.account() + ";");
        }
        return table.get();
    }

    private static List<Name> names(MysqlSql sql, String query, Object... parameters) throws SQLException {
        return sql.list(query, row -> new Name(row.getString(1), row.getString(2)), parameters);
    }

    private static void checkDatabase(MysqlSql sql) throws SQLException {
        String database = sql.address().database();
        if (database != null
                && sql.strings("SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?", database)
                        .isEmpty()) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            sql.address() + " has no database \"" + database + "\" that " + sql.account() + " may read")
                    .withHint("If it exists, run upstream: GRANT SELECT, LOCK TABLES ON " + MysqlSql.quote(database)
                            + ".* TO " + sql.account() + ";");
        }
    }

    private static String database(MysqlSql sql) {
        String database = sql.address().database();
        if (database == null) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "the MySQL URL names no database")
                    .withHint("Put it after the last slash of the URL, or name each table as database.table.");
        }
        return database;
    }
}
