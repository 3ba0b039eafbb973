package dev.freshet.ingest.jdbc;

import dev.freshet.columns.error.FreshetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A connection and the one thread that uses it. It connects at the first call and never again, so whatever a call leaves
 * in the session, such as a lock, is there for the next one or that one fails.
 *
 * @param <S> what work is given to run its statements
 */
public abstract class JdbcLink<S extends Statements> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcLink.class);

    /** Blocking work with a result. */
    public interface Work<S, T> {
        T run(S sql) throws SQLException;
    }

    /** Blocking work without one. */
    public interface Action<S> {
        void run(S sql) throws SQLException;
    }

    private final ExecutorService thread;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Connection connection;
    private volatile boolean busy;
    private @Nullable S session;

    protected JdbcLink(String purpose) {
        this.thread = Executors.newSingleThreadExecutor(task -> {
            Thread created = new Thread(task, "upstream-" + purpose);
            created.setDaemon(true);
            return created;
        });
    }

    protected abstract Connection connect() throws SQLException;

    /** Checks a new connection's server, and sets its session up. */
    protected abstract S prepare(Connection open) throws SQLException;

    /** Ends a connection that may be in use. */
    protected abstract void interrupt(Connection open) throws SQLException;

    protected abstract FreshetException explain(SQLException failure);

    /** Runs after all earlier calls. Cancelling does not stop it; {@link #close()} does. */
    public final <T> Mono<T> call(Work<S, T> work) {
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
                            sink.error(explain(e));
                        }
                        return;
                    } catch (RuntimeException | Error e) {
                        sink.error(e);
                        return;
                    }
                    sink.success(result);
                });
            } catch (RejectedExecutionException e) {
                sink.error(explain(closedFailure()));
            }
        });
    }

    public final Mono<Void> run(Action<S> action) {
        return call(sql -> {
                    action.run(sql);
                    return true;
                })
                .then();
    }

    /** Returns at once. A running statement is cancelled, since the server would not notice that we left. */
    @Override
    public final void close() {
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

    private <T> T perform(Work<S, T> work) throws SQLException {
        busy = true;
        try {
            if (connection == null && !closed.get()) {
                Connection open = connect();
                connection = open;
                session = prepare(open);
            }
            if (session == null || closed.get()) {
                disconnect(false);
                throw closedFailure();
            }
            return work.run(session);
        } finally {
            busy = false;
        }
    }

    private void disconnect(boolean inUse) {
        Connection open = connection;
        if (open != null) {
            try (open) {
                if (inUse) {
                    interrupt(open);
                }
            } catch (SQLException e) {
                LOG.debug("Could not close an upstream connection in good order", e);
            }
        }
    }

    private static SQLException closedFailure() {
        return new SQLException("the connection was closed", "08003");
    }
}
