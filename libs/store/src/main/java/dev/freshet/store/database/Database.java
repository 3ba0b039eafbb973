package dev.freshet.store.database;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.OutOfHeap;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.Wrapped;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Runs single statements on a pool, and repeats them through transient failures, so each must be safe to repeat.
 * Results arrive on a worker thread.
 */
public final class Database implements AutoCloseable {
    private static final String WORK = "work for the store";
    private static final int MAX_CONNECTIONS = 8;
    private static final int MAX_WORKERS = 64;
    private static final long FEW_BYTES = 64 << 10;
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RETRY_WINDOW = Duration.ofSeconds(5);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    /**
     * Whatever the server's defaults are. Tables here swing between empty and large faster than statistics follow, so
     * plans are kept to the indexes that the statements were written for.
     */
    private static final Map<String, String> SETTINGS = Map.of(
            "search_path", "freshet",
            "default_transaction_isolation", "read committed",
            "statement_timeout", "0",
            "lock_timeout", "0",
            "idle_session_timeout", "0",
            "enable_seqscan", "off",
            "enable_bitmapscan", "off",
            "plan_cache_mode", "force_generic_plan",
            "jit", "off");

    /** Stronger settings, which wait for a standby, are kept. */
    private static final String FORCE_DURABILITY = """
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'""";

    private final PostgresUrl url;
    private final PostgresqlConnectionFactory factory;
    private final ConnectionPool pool;
    private final Scheduler workers =
            Schedulers.newBoundedElastic(MAX_WORKERS, Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE, "store", 60, true);

    public Database(PostgresUrl url) {
        this.url = url;
        factory = new PostgresqlConnectionFactory(url.r2dbc()
                .options(SETTINGS)
                .forceBinary(true)
                .codecRegistrar((connection, allocator, registry) -> {
                    registry.addFirst(new BinaryParameter.Encoder());
                    return connection
                            .createStatement(FORCE_DURABILITY)
                            .execute()
                            .flatMap(result -> result.getRowsUpdated())
                            .then();
                })
                .build());
        pool = new ConnectionPool(ConnectionPoolConfiguration.builder(factory)
                .initialSize(0)
                .maxSize(MAX_CONNECTIONS)
                .maxIdleTime(Duration.ofMinutes(5))
                .maxCreateConnectionTime(ANSWER_TIMEOUT)
                .build());
    }

    /**
     * The rows of a statement. A null parameter is a NULL of type text.
     *
     * @param mapper runs on the event loop, so it only copies values out
     */
    public <T> Mono<List<T>> rows(String sql, Function<Fields, T> mapper, @Nullable Object... parameters) {
        return retrying(attempt(sql, mapper, parameters)).publishOn(workers);
    }

    /** Runs a statement once, for a caller that wants to hear of a transient failure at once. */
    public Mono<Void> runOnce(String sql) {
        return attempt(sql, row -> true)
                .onErrorMap(failure -> Failures.translate(url, failure))
                .publishOn(workers)
                .then();
    }

    /** The first row of a statement, or empty. */
    public <T> Mono<T> row(String sql, Function<Fields, T> mapper, @Nullable Object... parameters) {
        return rows(sql, mapper, parameters).flatMap(rows -> rows.isEmpty() ? Mono.empty() : Mono.just(rows.get(0)));
    }

    public Mono<Void> run(String sql, @Nullable Object... parameters) {
        return rows(sql, row -> true, parameters).then();
    }

    /** Runs work on a worker thread. */
    public <T> Mono<T> compute(Supplier<T> work) {
        return Mono.fromSupplier(() -> OutOfHeap.guard(WORK, work)).subscribeOn(workers);
    }

    /** Begins work on so many bytes: on a worker, unless they are so few that handing them over would cost as much. */
    public <T> Mono<T> computeOn(long bytes, Supplier<Mono<T>> work) {
        return Mono.defer(() -> bytes <= FEW_BYTES && !Schedulers.isInNonBlockingThread()
                ? work.get()
                : Mono.defer(() -> OutOfHeap.guard(WORK, work)).subscribeOn(workers));
    }

    public Scheduler workers() {
        return workers;
    }

    /** A connection outside the pool. */
    Mono<PostgresqlConnection> connect() {
        return factory.create();
    }

    /** Nothing is set up for the repeats until an attempt fails, which few do. */
    <T> Mono<T> retrying(Mono<T> attempt) {
        return attempt.onErrorResume(first -> {
            long deadline = System.nanoTime() + RETRY_WINDOW.toNanos();
            AtomicBoolean repeats = new AtomicBoolean();
            return Mono.defer(() -> repeats.getAndSet(true) ? attempt : Mono.error(first))
                    .retryWhen(Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(20))
                            .maxBackoff(Duration.ofSeconds(1))
                            .filter(failure -> Failures.isTransient(failure)
                                    && !pool.isDisposed()
                                    && System.nanoTime() - deadline < 0))
                    .onErrorMap(failure -> pool.isDisposed()
                            ? new FreshetException(ErrorCode.STORE_UNAVAILABLE, "the store has been closed", failure)
                            : Failures.translate(url, failure));
        });
    }

    @Override
    public void close() {
        pool.disposeLater().timeout(CLOSE_TIMEOUT).onErrorComplete().block();
        // The workers are daemons that end when idle. Disposing of them would reject the results still on their way.
    }

    /** An attempt always runs to its end, so that a connection never returns to the pool while it is busy. */
    private <T> Mono<List<T>> attempt(String sql, Function<Fields, T> mapper, @Nullable Object... parameters) {
        Mono<List<T>> attempt = Mono.usingWhen(
                pool.create(), connection -> execute(connection, sql, mapper, parameters), Connection::close);
        return Mono.fromFuture(() -> attempt.materialize().toFuture(), true).dematerialize();
    }

    private static <T> Mono<List<T>> execute(
            Connection connection, String sql, Function<Fields, T> mapper, @Nullable Object[] parameters) {
        Statement statement = connection.createStatement(sql);
        for (int index = 0; index < parameters.length; index++) {
            Object value = parameters[index];
            if (value == null) {
                statement.bindNull(index, String.class);
            } else {
                statement.bind(index, adapt(value));
            }
        }
        return Flux.from(statement.execute())
                .concatMap(result -> result.map((row, metadata) -> mapper.apply(new Fields(row))))
                .collectList()
                .timeout(ANSWER_TIMEOUT)
                .onErrorResume(
                        Failures::isTransient, failure -> discard(connection).then(Mono.error(failure)));
    }

    private static Object adapt(Object value) {
        if (value instanceof byte[] bytes) {
            return new BinaryParameter(bytes);
        }
        // PostgreSQL's text cannot hold NUL, which a message that quotes bad input may.
        return value instanceof String text ? text.replace('\0', '\uFFFD') : value;
    }

    /** Closes the connection behind a pooled one, which may be half open or lead to a server that is now a standby. */
    private static Mono<Void> discard(Connection pooled) {
        Connection connection = (Connection) ((Wrapped<?>) pooled).unwrap();
        return Mono.from(connection.close()).timeout(CLOSE_TIMEOUT).onErrorComplete();
    }
}
