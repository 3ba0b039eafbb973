package dev.freshet.ingest.mysql.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.Statements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Statements on a {@link MysqlLink}, with what only MySQL and MariaDB have. */
public final class MysqlSql extends Statements {
    private static final int FIRST_WITH_BINARY_LOG_STATUS = 8_02_00;

    private final MysqlAddress address;
    private final MysqlServer server;

    MysqlSql(Connection connection, MysqlAddress address, MysqlServer server) {
        super(connection);
        this.address = address;
        this.server = server;
    }

    public static String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    public static String quote(String schema, String table) {
        return quote(schema) + "." + quote(table);
    }

    public MysqlAddress address() {
        return address;
    }

    public MysqlServer server() {
        return server;
    }

    /** The account that we are logged in as, spelled for a {@code GRANT}. */
    public String account() throws SQLException {
        String account = strings("SELECT current_user()").get(0);
        int at = account.lastIndexOf('@');
        return quote(account.substring(0, at)) + "@" + quote(account.substring(at + 1));
    }

    /** What a {@code SHOW VARIABLES} or {@code SHOW STATUS} lists, by lower-case name. */
    public Map<String, String> show(String statement) throws SQLException {
        Map<String, String> values = new HashMap<>();
        list(statement, row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(entry -> values.put(entry.getKey().toLowerCase(Locale.ROOT), entry.getValue()));
        return values;
    }

    /** Where the next transaction will be written. */
    public BinlogPosition binlogEnd() throws SQLException {
        return binlogStatus(row -> new BinlogPosition(row.getString("File"), row.getLong("Position")));
    }

    /** Changes whenever the binlog may have been replaced: by a restart, another server or a RESET. */
    public String run() throws SQLException {
        return server.origin() + "/" + server.startedAt() + "/"
                + show("SHOW GLOBAL STATUS LIKE 'Com_reset'").get("com_reset");
    }

    public <T> T binlogStatus(RowReader<T> reader) throws SQLException {
        boolean renamed = !server.mariadb() && server.version() >= FIRST_WITH_BINARY_LOG_STATUS;
        List<T> status = list(renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS", reader);
        if (status.isEmpty()) {
            throw new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, address + " keeps no binlog")
                    .withHint(
                            "Put log_bin = binlog and server_id = 1 under [mysqld] in its configuration, and restart it.");
        }
        return status.get(0);
    }

    /** Has the server check a query and say what it would give. That waits for no transaction, and no lock stays. */
    public <T> T inspect(String query, Inspector<T> inspector) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            return inspector.inspect(statement.getMetaData());
        }
    }

    /** Reads the description of a query's columns. */
    public interface Inspector<T> {
        T inspect(ResultSetMetaData columns) throws SQLException;
    }

    /** Rows that are taken from the socket only as they are read. The connection is theirs until the last. */
    public ResultSet stream(String query) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(1);
        statement.closeOnCompletion();
        return statement.executeQuery(query);
    }
}
