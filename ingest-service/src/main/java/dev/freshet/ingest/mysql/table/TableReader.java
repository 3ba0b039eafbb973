package dev.freshet.ingest.mysql.table;

import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.table.MysqlTable.Flaw;
import dev.freshet.ingest.mysql.value.MysqlColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one table from {@code information_schema}. */
final class TableReader {
    private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";
    private static final String KIND =
            "SELECT table_schema, table_name, table_type, coalesce(engine, '') FROM information_schema.tables"
                    + OF_TABLE;
    private static final String COLUMNS = "SELECT column_name, data_type, column_type, character_set_name, extra"
            + " FROM information_schema.columns" + OF_TABLE + " ORDER BY ordinal_position";
    private static final String UNIQUE_KEYS = "SELECT index_name, column_name, nullable, index_type"
            + " FROM information_schema.statistics" + OF_TABLE
            + " AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index";

    private record Kind(String schema, String name, String type, String engine) {}

    /** @param column null for an expression */
    private record KeyPart(String index, @Nullable String column, boolean nullable, boolean hashed) {}

    private TableReader() {}

    static Optional<MysqlTable> read(MysqlSql sql, String schema, String name) throws SQLException {
        List<Kind> kinds = sql.list(
                KIND,
                row -> new Kind(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                schema,
                name);
        if (kinds.isEmpty()) {
            return Optional.empty();
        }
        Kind kind = kinds.get(0);
        List<MysqlColumn> columns = sql.list(COLUMNS, TableReader::column, schema, name);
        List<KeyPart> parts = sql.list(
                UNIQUE_KEYS,
                row -> new KeyPart(
                        row.getString(1),
                        row.getString(2),
                        "YES".equals(row.getString(3)),
                        "HASH".equals(row.getString(4))),
                schema,
                name);
        Flaw flaw = flaw(sql, kind, columns, parts);
        if (flaw == null && sql.server().mariadb()) {
            columns = withJson(sql, kind, columns);
            columns = Labels.complete(sql, MysqlSql.quote(kind.schema(), kind.name()), columns);
        }
        return Optional.of(new MysqlTable(kind.schema(), kind.name(), columns, keys(columns, parts), flaw));
    }

    private static MysqlColumn column(ResultSet row) throws SQLException {
        String extra = Objects.requireNonNullElse(row.getString(5), "");
        return new MysqlColumn(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                extra.contains(" GENERATED"),
                extra.contains("VIRTUAL GENERATED"));
    }

    /** MariaDB's JSON is {@code longtext} with a check, which it hides from an account that may only read. */
    private static List<MysqlColumn> withJson(MysqlSql sql, Kind table, List<MysqlColumn> columns) throws SQLException {
        List<MysqlColumn> texts = columns.stream()
                .filter(column -> column.dataType().equals("longtext"))
                .toList();
        if (texts.isEmpty()) {
            return columns;
        }
        String names =
                texts.stream().map(column -> MysqlSql.quote(column.name())).collect(Collectors.joining(", "));
        return sql.inspect("SELECT " + names + " FROM " + MysqlSql.quote(table.schema(), table.name()), described -> {
            List<MysqlColumn> all = new ArrayList<>(columns);
            for (int index = 0; index < texts.size(); index++) {
                MysqlColumn text = texts.get(index);
                if (described.getColumnTypeName(index + 1).equals("JSON")) {
                    all.set(
                            columns.indexOf(text),
                            new MysqlColumn(
                                    text.name(),
                                    "json",
                                    text.columnType(),
                                    text.charset(),
                                    text.generated(),
                                    text.virtual()));
                }
            }
            return all;
        });
    }

    /** What is unique by a prefix, or whatever its case, is unique by all its bytes too. */
    private static List<MysqlTable.Key> keys(List<MysqlColumn> columns, List<KeyPart> parts) {
        Set<String> readable = columns.stream()
                .filter(MysqlTable::isReadable)
                .map(MysqlColumn::name)
                .collect(Collectors.toSet());
        return parts.stream()
                .collect(Collectors.groupingBy(KeyPart::index, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(index -> index.stream().allMatch(part -> !part.nullable() && readable.contains(part.column())))
                .map(index -> new MysqlTable.Key(
                        index.get(0).index(),
                        index.stream()
                                .map(part -> Objects.requireNonNull(part.column()))
                                .toList()))
                .toList();
    }

    private static @Nullable Flaw flaw(MysqlSql sql, Kind kind, List<MysqlColumn> columns, List<KeyPart> parts) {
        String alter = "Run upstream: ALTER TABLE " + MysqlSql.quote(kind.schema(), kind.name());
        if (kind.type().equals("SYSTEM VERSIONED")) {
            return new Flaw(
                    "is system-versioned, so the binlog mixes its history with its rows",
                    "Follow a table without system versioning.");
        }
        if (!kind.type().equals("BASE TABLE")) {
            return new Flaw(
                    "is a " + kind.type().toLowerCase(Locale.ROOT) + ", not a table",
                    "Follow tables, and make views of them in Freshet.");
        }
        if (!kind.engine().equals("InnoDB")) {
            return new Flaw(
                    "has the engine " + kind.engine() + ", which gives no consistent snapshot",
                    alter + " ENGINE = InnoDB;");
        }
        for (MysqlColumn column : columns) {
            if (column.columnType().endsWith("/* mariadb-5.3 */")) {
                return new Flaw(
                        "stores \"" + column.name() + "\" in an old format that the binlog does not describe",
                        alter + " FORCE;");
            }
            if (column.columnType().endsWith("COMPRESSED*/")) {
                return new Flaw(
                        "has the compressed column \"" + column.name() + "\"",
                        "Take COMPRESSED off the column, or compress the table's pages.");
            }
        }
        return parts.stream()
                .filter(part -> sql.server().mariadb() && part.hashed())
                .findFirst()
                .map(part -> new Flaw(
                        "has the unique key \"" + part.index() + "\" on a hash, which is a hidden column in the binlog",
                        "Make the key one on a prefix, or on a stored column with a hash of your own."))
                .orElse(null);
    }
}
