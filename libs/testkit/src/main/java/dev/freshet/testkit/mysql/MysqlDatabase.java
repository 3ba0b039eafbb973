package dev.freshet.testkit.mysql;

import dev.freshet.testkit.Rows;
import dev.freshet.testkit.UncheckedSqlException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database, used as its superuser. Safe for several threads. A refusal is an {@link UncheckedSqlException}. */
public final class MysqlDatabase implements AutoCloseable {
    private final MysqlServer server;
    private final String name;

    MysqlDatabase(MysqlServer server, String name) {
        this.server = server;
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
        return "root";
    }

    public String password() {
        return server.password();
    }

    /** {@code mysql://user:password@host:port/database}. */
    public String url() {
        return url(user(), password());
    }

    /** This database's URL for another user, or with another password. */
    public String url(String user, String password) {
        return "mysql://" + encode(user) + ":" + encode(password) + "@" + host() + ":" + port() + "/" + encode(name);
    }

    /** A new connection, which the caller closes. */
    public Connection connect() {
        try {
            return server.connect(name);
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** Runs a script in a session of its own. Outside BEGIN and COMMIT each statement commits alone. */
    public void execute(String script) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** A query's rows, each value as the driver's text or null. */
    public List<List<@Nullable String>> rows(String query) {
        try (Connection connection = connect()) {
            return Rows.of(connection, query);
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** The text of a query's only value, or null for NULL. */
    public @Nullable String value(String query) {
        return Rows.onlyValue(query, rows(query));
    }

    /** Drops the database. Needed only to free the server's resources early. */
    @Override
    public void close() {
        execute("DROP DATABASE `" + name + "`");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
