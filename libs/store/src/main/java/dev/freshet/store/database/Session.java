package dev.freshet.store.database;

import io.r2dbc.postgresql.api.PostgresqlConnection;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.retry.Retry;

/**
 * The one connection that a process keeps for itself. It listens for commits, and holds the advisory lock by which
 * others see that the process lives. When it breaks it connects again.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(10);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
    private static final SecureRandom KEYS = new SecureRandom();

    private final long key = KEYS.nextLong() & Long.MAX_VALUE;
    private final Sinks.Many<Boolean> wakeUps = Sinks.many().multicast().directBestEffort();
    private final Sinks.One<Boolean> closing = Sinks.one();
    private volatile @Nullable PostgresqlConnection current;

    private Session() {}

    /** Blocks until the lock is held. */
    public static Session open(Database database) {
        Session session = new Session();
        Mono<PostgresqlConnection> connect =
                database.connect().flatMap(session::prepare).timeout(PROBE_TIMEOUT);
        AtomicReference<@Nullable PostgresqlConnection> first =
                new AtomicReference<>(database.retrying(connect).block());
        Mono<PostgresqlConnection> next =
                Mono.defer(() -> Mono.justOrEmpty(first.getAndSet(null))).switchIfEmpty(connect);
        Flux.usingWhen(next, Session::listen, Session::disconnect)
                .retryWhen(Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(50))
                        .maxBackoff(Duration.ofSeconds(1))
                        .transientErrors(true)
                        .doBeforeRetry(retry -> {
                            if (retry.totalRetriesInARow() == 0) {
                                LOG.warn("Connecting to the store again: {}", Failures.rootMessage(retry.failure()));
                            }
                        }))
                .takeUntilOther(session.closing.asMono())
                .subscribe(session.wakeUps::tryEmitNext);
        return session;
    }

    /** The key of the advisory lock. */
    public long key() {
        return key;
    }

    /** A signal on the event loop after each commit, and after connecting, when some may have been missed. */
    public Flux<Boolean> wakeUps() {
        return wakeUps.asFlux();
    }

    @Override
    public void close() {
        closing.tryEmitValue(true);
        Mono.justOrEmpty(current).flatMap(Session::disconnect).block();
    }

    private Mono<PostgresqlConnection> prepare(PostgresqlConnection connection) {
        current = connection;
        // The lock is shared, so that a half-open earlier connection does not keep this one waiting.
        return execute(connection, "SELECT pg_advisory_lock_shared(" + key + ")")
                .then(execute(connection, "LISTEN freshet"))
                .thenReturn(connection)
                .onErrorResume(failure -> disconnect(connection).then(Mono.error(failure)));
    }

    private static Flux<Boolean> listen(PostgresqlConnection connection) {
        Flux<Boolean> commits = connection
                .getNotifications()
                .map(notification -> true)
                .concatWith(Mono.error(() -> new IOException("the connection was closed")));
        Flux<Boolean> probes = Mono.delay(PROBE_INTERVAL)
                .then(Mono.defer(() -> execute(connection, "SELECT 1")).timeout(PROBE_TIMEOUT))
                .thenReturn(true)
                .repeat();
        return Flux.merge(commits, probes, Mono.just(true));
    }

    private static Mono<Void> execute(PostgresqlConnection connection, String sql) {
        return connection
                .createStatement(sql)
                .execute()
                .flatMap(result -> result.getRowsUpdated())
                .then();
    }

    private static Mono<Void> disconnect(PostgresqlConnection connection) {
        return connection.close().timeout(CLOSE_TIMEOUT).onErrorComplete();
    }
}
