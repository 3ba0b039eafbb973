package dev.freshet.ingest.postgres.connection;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Blocking statements on a {@link Link}'s connection. It must not leave the link's thread. */
public final class Sql {
    /** Reads the current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    Sql(Connection connection) {
        this.connection = connection;
    }

    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** The text of an array, for a parameter such as {@code ?::oid[]}. */
    public static String array(Collection<Long> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    public int majorVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    public void execute(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(statements);
        }
    }

    public <T> List<T> list(String query, RowReader<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        }
    }

    /** The first row of a query that always has one. */
    public <T> T one(String query, RowReader<T> reader, Object... parameters) throws SQLException {
        return list(query, reader, parameters).get(0);
    }

    public List<String> strings(String query, Object... parameters) throws SQLException {
        return list(query, row -> row.getString(1), parameters);
    }

    public long number(String query, Object... parameters) throws SQLException {
        return one(query, row -> row.getLong(1), parameters);
    }

    public boolean test(String query, Object... parameters) throws SQLException {
        return one(query, row -> row.getBoolean(1), parameters);
    }

    /** Zero for no limit. */
    void limitSilence(Duration longest) throws SQLException {
        if (!connection.isClosed()) {
            connection.setNetworkTimeout(Runnable::run, Math.toIntExact(longest.toMillis()));
        }
    }

    public CopyOut copyOut(String statement) throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI().copyOut(statement);
    }
}
