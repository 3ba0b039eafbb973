package dev.freshet.ingest.postgres.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A pgjdbc connection and the one thread that uses it. It connects at the first call and never again, so whatever a
 * call leaves in the session, such as a lock, is there for the next one or that one fails. A call fails when the
 * server is {@linkplain Address#silence() silent}; work that may wait for a lock goes through {@link Waits}.
 */
public final class Link implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    /** Blocking work with a result. */
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    /** Blocking work without one. */
    public interface Action {
        void run(Sql sql) throws SQLException;
    }

    private final Address address;
    private final String purpose;
    private final boolean replication;
    private final ExecutorService thread;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Connection connection;
    private volatile int processId;
    private volatile boolean busy;

    private Link(Address address, String purpose, boolean replication) {
        this.address = address;
        this.purpose = purpose;
        this.replication = replication;
        this.thread = Executors.newSingleThreadExecutor(task -> {
            Thread created = new Thread(task, "upstream-" + purpose);
            created.setDaemon(true);
            return created;
        });
    }

    /** An ordinary connection. */
    public static Link prompt(Address address, String purpose) {
        return new Link(address, purpose, false);
    }

    /** A WAL sender, which takes replication commands. */
    public static Link replication(Address address, String purpose) {
        return new Link(address, purpose, true);
    }

    /** Runs after all earlier calls. Cancelling does not stop it; {@link #close()} does. */
    public <T> Mono<T> call(Work<T> work) {
        return Mono.create(sink -> {
            AtomicBoolean cancelled = new AtomicBoolean();
            sink.onCancel(() -> cancelled.set(true));
            try {
                thread.execute(() -> {
                    T result;
                    try {
                        result = perform(work);
                    } catch (SQLException e) {
                        if (!cancelled.get()) {
                            sink.error(DriverFailures.explain(address, e));
                        }
                        return;
                    } catch (RuntimeException | Error e) {
                        sink.error(e);
                        return;
                    }
                    sink.success(result);
                });
            } catch (RejectedExecutionException e) {
                sink.error(DriverFailures.explain(address, closedFailure()));
            }
        });
    }

    public Mono<Void> run(Action action) {
        return call(sql -> {
                    action.run(sql);
                    return true;
                })
                .then();
    }

    Address address() {
        return address;
    }

    /** The server's process for this connection, or 0 before it is made. */
    int processId() {
        return processId;
    }

    /** Returns at once. A running statement is cancelled, since the server would not notice that we left. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        if (busy) {
            Schedulers.boundedElastic().schedule(() -> disconnect(true));
        } else {
            thread.execute(() -> disconnect(false));
        }
        thread.shutdown();
    }

    private <T> T perform(Work<T> work) throws SQLException {
        busy = true;
        try {
            Connection open = connection;
            if (open == null && !closed.get()) {
                open = connect();
            }
            if (open == null || closed.get()) {
                disconnect(false);
                throw closedFailure();
            }
            return work.run(new Sql(open));
        } finally {
            busy = false;
        }
    }

    private Connection connect() throws SQLException {
        Connection open = address.connect(purpose, replication);
        connection = open;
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
        return open;
    }

    private void disconnect(boolean interrupt) {
        Connection open = connection;
        if (open != null) {
            try (open) {
                if (interrupt) {
                    open.unwrap(PGConnection.class).cancelQuery();
                    open.abort(Runnable::run);
                }
            } catch (SQLException e) {
                LOG.debug("Could not close a connection to {} in good order", address, e);
            }
        }
    }

    private static SQLException closedFailure() {
        return new SQLException("the connection was closed", "08003");
    }
}
