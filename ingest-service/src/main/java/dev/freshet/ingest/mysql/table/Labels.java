package dev.freshet.ingest.mysql.table;

import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.value.MysqlColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The labels of enums and sets, in which the catalog has a question mark for each character beyond U+FFFF. */
final class Labels {
    /** The first part gives a column its type and reads no row. The second stores each label's number in it. */
    private static final String QUERY = """
            WITH RECURSIVE labels (place, label) AS (
                SELECT 0, t.%s FROM (SELECT 1) AS one LEFT JOIN %s AS t ON FALSE
                UNION ALL SELECT place + 1, %s FROM labels WHERE place < %d)
            SELECT CONVERT(label USING utf8mb4) FROM labels WHERE place > 0 ORDER BY place""";

    private Labels() {}

    static boolean areDoubtful(MysqlColumn column) {
        return column.columnType().contains("?") && MysqlTable.isReadable(column);
    }

    /** The columns of a table, with their true labels. Only MariaDB tells them: MySQL makes the query's column text. */
    static List<MysqlColumn> complete(MysqlSql sql, String table, List<MysqlColumn> columns) throws SQLException {
        List<MysqlColumn> completed = new ArrayList<>();
        for (MysqlColumn column : columns) {
            completed.add(areDoubtful(column) ? column.withLabels(read(sql, table, column)) : column);
        }
        return completed;
    }

    private static List<String> read(MysqlSql sql, String table, MysqlColumn column) throws SQLException {
        int count = column.labels().size();
        String number = column.dataType().equals("set") ? "1 << place" : "place + 1";
        sql.execute("SET max_recursive_iterations = " + (count + 1));
        return sql.strings(QUERY.formatted(MysqlSql.quote(column.name()), table, number, count));
    }
}
