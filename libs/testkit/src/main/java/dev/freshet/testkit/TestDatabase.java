package dev.freshet.testkit;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * One database, used as its superuser. Whatever the database's own settings, values are shown in UTC and ISO style.
 * Safe for several threads. A refusal is an {@link UncheckedSqlException}.
 */
public final class TestDatabase implements AutoCloseable {
    private static final String DISPLAY = "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY';"
            + " SET IntervalStyle = postgres; SET bytea_output = hex; SET extra_float_digits = 1";

    private final Server server;
    private final IdleConnection idle;
    private final String name;

    TestDatabase(Server server, IdleConnection idle, String name) {
        this.server = server;
        this.idle = idle;
        this.name = name;
    }

    public String name() {
        return name;
    }

    public String host() {
        return server.host();
    }

    public int port() {
        return server.port();
    }

    public String user() {
        return "postgres";
    }

    public String password() {
        return server.password();
    }

    /** {@code postgresql://user:password@host:port/database}. */
    public String url() {
        return url(user(), password());
    }

    /** This database's URL for another role, or with another password. */
    public String url(String user, String password) {
        return "postgresql://" + encode(user) + ":" + encode(password) + "@" + host() + ":" + port() + "/" + name;
    }

    /** A new connection, which the caller closes. */
    public Connection connect() {
        return connect(name);
    }

    /** Runs a script in a session of its own, as psql does: outside BEGIN and COMMIT each statement commits alone. */
    public void execute(String script) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (NativeQuery each : Parser.parseJdbcSql(script, true, false, true, false, false)) {
                statement.execute(each.nativeSql);
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** A query's rows, each value as PostgreSQL's text or null. */
    public List<List<@Nullable String>> rows(String query) {
        return read(connection -> Rows.of(connection, query));
    }

    /** The text of a query's only value, or null for NULL. */
    public @Nullable String value(String query) {
        return Rows.onlyValue(query, rows(query));
    }

    /** The names and types of a query's columns. The query is not run. */
    public List<ResultColumn> columns(String query) {
        return read(connection -> {
            List<ResultColumn> columns = new ArrayList<>();
            for (Field field : describe(connection, query)) {
                String lookup =
                        "SELECT format_type(" + Integer.toUnsignedString(field.getOID()) + ", " + field.getMod() + ")";
                String type = String.valueOf(Rows.of(connection, lookup).get(0).get(0));
                columns.add(new ResultColumn(field.getColumnLabel(), type));
            }
            return columns;
        });
    }

    /** Drops the database with its idle slots, ending its sessions. Needed only to free the server's resources early. */
    @Override
    public void close() {
        try (Connection connection = connect("postgres");
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots"
                    + " WHERE active AND database = '" + name + "'");
            statement.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    private interface Reader<T> {
        T read(Connection connection) throws SQLException;
    }

    private <T> T read(Reader<T> reader) {
        try {
            Connection kept = idle.take(name);
            Connection connection = kept == null ? connect() : kept;
            try {
                return reader.read(connection);
            } finally {
                idle.keep(name, connection);
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    private Connection connect(String database) {
        Properties properties = new Properties();
        properties.setProperty("user", user());
        properties.setProperty("password", password());
        properties.setProperty("sslmode", "disable");
        // Values then arrive as the server's own text, not as the driver's rendering of a binary form.
        properties.setProperty("binaryTransfer", "false");
        properties.setProperty("ApplicationName", "testkit");
        try {
            Connection connection = DriverManager.getConnection(
                    "jdbc:postgresql://" + host() + ":" + port() + "/" + database, properties);
            try (Statement statement = connection.createStatement()) {
                statement.execute(DISPLAY);
            }
            return connection;
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** JDBC's own metadata hides a type's modifier. */
    private static List<Field> describe(Connection connection, String query) throws SQLException {
        List<Field> described = new ArrayList<>();
        ResultHandlerBase handler = new ResultHandlerBase() {
            @Override
            public void handleResultRows(Query from, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
                described.addAll(List.of(fields));
            }

            @Override
            public void handleWarning(SQLWarning notice) {
                // A notice does not change the columns.
            }
        };
        QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
        int flags =
                QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_DESCRIBE_ONLY | QueryExecutor.QUERY_SUPPRESS_BEGIN;
        executor.execute(executor.createSimpleQuery(query), null, handler, 0, 0, flags);
        return described;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
