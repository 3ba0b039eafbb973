package dev.freshet.ingest.postgres.connection;

import dev.freshet.ingest.jdbc.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Statements on a {@link Link}, with what only PostgreSQL has. */
public final class Sql extends Statements {

    Sql(Connection connection) {
        super(connection);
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
