package dev.freshet.ingest.mysql.table;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.connection.MysqlFailures;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.value.MysqlColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What stands between the account and a sound table, and what its user should know of it. */
final class TableChecks {
    private static final Pattern CASCADE = Pattern.compile(
            "^  CONSTRAINT `((?:[^`]|``)++)` FOREIGN KEY .*?\\)((?: ON (?:DELETE|UPDATE) [A-Z ]+?)+),?$",
            Pattern.MULTILINE);

    private TableChecks() {}

    static Optional<FreshetException> obstacle(MysqlSql sql, MysqlTable table) throws SQLException {
        if (!isLogged(sql, table.schema())) {
            return Optional.of(new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            sql.address() + " leaves the database " + table.schema() + " out of its binlog")
                    .withHint("Change binlog_do_db or binlog_ignore_db in its configuration, and restart it."));
        }
        if (!maySelect(sql, table)) {
            return Optional.of(ServerChecks.lacks(sql, "SELECT", MysqlSql.quote(table.schema(), table.name())));
        }
        if (!sql.server().mariadb() && !mayLock(sql, table.schema())) {
            return Optional.of(ServerChecks.lacks(sql, "LOCK TABLES", MysqlSql.quote(table.schema()) + ".*"));
        }
        return Optional.empty();
    }

    static List<String> notices(MysqlSql sql, MysqlTable table) throws SQLException {
        String name = table.schema() + "." + table.name();
        List<String> notices = new ArrayList<>();
        for (MysqlColumn column : table.columns()) {
            if (!MysqlTable.isReadable(column)) {
                notices.add("Left out: column \"" + column.name() + "\" of " + name
                        + (column.virtual()
                                ? " is virtual. Make it STORED, or compute it in a subsource."
                                : " is " + column.columnType()
                                        + (column.charset() == null ? "" : " in " + column.charset())
                                        + ", which Freshet cannot read."));
            } else if (!sql.server().mariadb() && Labels.areDoubtful(column)) {
                notices.add("A label of column \"" + column.name() + "\" of " + name
                        + " has a question mark. If that stands for a character such as an emoji, which MySQL's catalog"
                        + " cannot show, Freshet has the question mark too. Make the column a varchar to avoid that.");
            }
        }
        // MariaDB's information_schema shows no constraint to an account that may only read.
        Matcher key = CASCADE.matcher(definition(sql, table));
        while (key.find()) {
            if (key.group(2).contains("CASCADE") || key.group(2).contains("SET ")) {
                notices.add(
                        "The foreign key \"" + key.group(1).replace("``", "`") + "\" of " + name + " has" + key.group(2)
                                + ". The binlog lacks the rows that it changes, so they stay as they were until a resync.");
            }
        }
        return notices;
    }

    private static String definition(MysqlSql sql, MysqlTable table) throws SQLException {
        return sql.one("SHOW CREATE TABLE " + MysqlSql.quote(table.schema(), table.name()), row -> row.getString(2));
    }

    private static boolean isLogged(MysqlSql sql, String schema) throws SQLException {
        return sql.binlogStatus(row -> {
            String only = row.getString("Binlog_Do_DB");
            return only.isEmpty() ? !lists(row.getString("Binlog_Ignore_DB"), schema) : lists(only, schema);
        });
    }

    private static boolean lists(String names, String name) {
        return ("," + names + ",").contains("," + name + ",");
    }

    /** Grants on columns do not do, since the catalog then hides the other columns, which the binlog has. */
    private static boolean maySelect(MysqlSql sql, MysqlTable table) throws SQLException {
        try {
            definition(sql, table);
            return sql.inspect("SELECT * FROM " + MysqlSql.quote(table.schema(), table.name()), columns -> true);
        } catch (SQLException e) {
            if (e.getErrorCode() == MysqlFailures.TABLE_DENIED || e.getErrorCode() == MysqlFailures.COLUMN_DENIED) {
                return false;
            }
            throw e;
        }
    }

    /** The server checks this privilege first, so a table that is not there asks for it and locks nothing. */
    private static boolean mayLock(MysqlSql sql, String schema) throws SQLException {
        try {
            sql.execute("LOCK TABLES " + MysqlSql.quote(schema, "freshet checks a privilege") + " READ");
            sql.execute("UNLOCK TABLES");
            return true;
        } catch (SQLException e) {
            return switch (e.getErrorCode()) {
                case MysqlFailures.DATABASE_DENIED -> false;
                case MysqlFailures.TABLE_DENIED, MysqlFailures.NO_SUCH_TABLE -> true;
                default -> throw e;
            };
        }
    }
}
