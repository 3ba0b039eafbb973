package dev.freshet.ingest.postgres.connection;

import static java.util.Objects.requireNonNull;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Readable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A few connections for short queries. When one goes unanswered all are given up, since what silenced it has most likely
 * silenced the others, and a half-open connection looks sound to a pool.
 */
public final class PromptPool implements AutoCloseable {
    private static final int SIZE = 4;

    private final Address address;
    private final String purpose;
    private @Nullable ConnectionPool pool;
    private boolean closed;

    public PromptPool(Address address, String purpose) {
        this.address = address;
        this.purpose = purpose;
    }

    /** The only value of a query. */
    public Mono<Long> number(String query) {
        return one(query, row -> requireNonNull(row.get(0, Long.class)));
    }

    /** The only row of a query. It runs on if the caller gives up first, so that silence is still noticed. */
    public <T> Mono<T> one(String query, Function<Readable, T> reader) {
        return Mono.fromFuture(
                        () -> Mono.fromCallable(this::pool)
                                .flatMap(used -> run(used, query, reader))

                                // As a value, a failure is not logged when the caller has gone.
                                .materialize()
                                .toFuture(),
                        true)
                .<T>dematerialize()
                .onErrorMap(failure -> DriverFailures.explain(address, failure));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            discard(pool);
        }
    }

    private <T> Mono<T> run(ConnectionPool used, String query, Function<Readable, T> reader) {
        return Mono.usingWhen(
                        used.create(),
                        connection -> Flux.from(
                                        connection.createStatement(query).execute())
                                .concatMap(result -> result.map(reader))
                                .single(),
                        Connection::close)
                .timeout(address.silence())
                .doOnError(TimeoutException.class, silence -> discard(used));
    }

    private synchronized ConnectionPool pool() throws IOException {
        if (closed) {
            throw new IOException("the connection was closed");
        }
        if (pool == null) {
            PostgresqlConnectionFactory connections = new PostgresqlConnectionFactory(
                    address.reactive(purpose, Address.OLDEST_VERSION).build());
            pool = new ConnectionPool(ConnectionPoolConfiguration.builder(connections)
                    .initialSize(0)
                    .maxSize(SIZE)
                    .maxIdleTime(Duration.ofMinutes(1))
                    .maxCreateConnectionTime(address.silence())
                    .build());
        }
        return pool;
    }

    @SuppressWarnings("ReferenceEquality") // A late failure must not discard the pool's successor.
    private synchronized void discard(ConnectionPool used) {
        if (pool == used) {
            pool = null;
            used.disposeLater().onErrorComplete().subscribe();
        }
    }
}
