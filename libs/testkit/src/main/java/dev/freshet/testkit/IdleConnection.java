package dev.freshet.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps a server's last reading connection, so that an oracle asked thousands of times logs in once. */
final class IdleConnection {
    private record Kept(String database, Connection connection) {}

    private final AtomicReference<@Nullable Kept> kept = new AtomicReference<>();

    /** Hands over the kept connection, if it is to this database and still alive. */
    @Nullable
    Connection take(String database) throws SQLException {
        Kept taken = kept.getAndSet(null);
        if (taken != null && taken.database.equals(database) && taken.connection.isValid(0)) {
            return taken.connection;
        }
        close(taken);
        return null;
    }

    void keep(String database, Connection connection) {
        close(kept.getAndSet(new Kept(database, connection)));
    }

    void discard() {
        close(kept.getAndSet(null));
    }

    private static void close(@Nullable Kept unwanted) {
        try {
            if (unwanted != null) {
                unwanted.connection.close();
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }
}
