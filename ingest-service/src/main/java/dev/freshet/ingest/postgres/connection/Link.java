package dev.freshet.ingest.postgres.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.JdbcLink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;

/**
 * A pgjdbc connection. A call fails when the server is {@linkplain Address#silence() silent}; work that may wait for a
 * lock goes through {@link Waits}.
 */
public final class Link extends JdbcLink<Sql> {
    private final Address address;
    private final String purpose;
    private final boolean replication;
    private volatile int processId;

    private Link(Address address, String purpose, boolean replication) {
        super(purpose);
        this.address = address;
        this.purpose = purpose;
        this.replication = replication;
    }

    /** An ordinary connection. */
    public static Link prompt(Address address, String purpose) {
        return new Link(address, purpose, false);
    }

    /** A WAL sender, which takes replication commands. */
    public static Link replication(Address address, String purpose) {
        return new Link(address, purpose, true);
    }

    Address address() {
        return address;
    }

    /** The server's process for this connection, or 0 before it is made. */
    int processId() {
        return processId;
    }

    @Override
    protected Connection connect() throws SQLException {
        return address.connect(purpose, replication);
    }

    @Override
    protected Sql prepare(Connection open) throws SQLException {
        processId = open.unwrap(PGConnection.class).getBackendPID();
        Sql sql = new Sql(open);
        if (sql.majorVersion() < Address.OLDEST_VERSION) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            address + " runs PostgreSQL " + sql.majorVersion() + ", and Freshet needs 14 or later")
                    .withHint("Upgrade the server.");
        }
        sql.execute(address.settings(sql.majorVersion()).entrySet().stream()
                .map(setting -> "SET " + setting.getKey() + " = '" + setting.getValue() + "'")
                .collect(Collectors.joining(";")));
        sql.limitSilence(address.silence());
        return sql;
    }

    @Override
    protected void interrupt(Connection open) throws SQLException {
        open.unwrap(PGConnection.class).cancelQuery();
        open.abort(Runnable::run);
    }

    @Override
    protected FreshetException explain(SQLException failure) {
        return DriverFailures.explain(address, failure);
    }
}
