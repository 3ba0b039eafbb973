package dev.freshet.ingest.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.DriverFailures;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.spi.Connection;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One source's database, and the few connections that write markers to it. */
final class PostgresUpstream implements Upstream {
    private static final int OLDEST_VERSION = 14;
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    /** The message is in the WAL after every earlier commit, and before its own. */
    private static final String MARK = "SELECT (pg_logical_emit_message(true, 'freshet', '') - '0/0')::int8";

    private final Address address;
    private final String name;
    private final ConnectionPool markers;

    PostgresUpstream(Address address, String name) {
        this.address = address;
        this.name = name;
        PostgresqlConnectionFactory connections = new PostgresqlConnectionFactory(
                address.reactive("marker", OLDEST_VERSION).build());
        markers = new ConnectionPool(ConnectionPoolConfiguration.builder(connections)
                .initialSize(0)
                .maxSize(4)
                .maxIdleTime(Duration.ofMinutes(1))
                .build());
    }

    @Override
    public Mono<Long> mark() {
        return number(MARK);
    }

    @Override
    public Mono<Long> retainedBytes() {
        return number("SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0)::int8 FROM pg_replication_slots"
                + " WHERE slot_name = '" + name + "'");
    }

    @Override
    public Session newSession(Obstacles obstacles) {
        return new PostgresSession(address, name, obstacles);
    }

    @Override
    public Mono<Void> cleanUp() {
        return Mono.using(
                        () -> Link.prompt(address, "clean-up"),
                        link -> link.run(sql -> {
                            Slot slot = new Slot(sql, name);
                            slot.takeOver();
                            slot.drop();
                            new Publication(sql, name).drop();
                        }))
                // A database takes its slots and publications with it.
                .onErrorComplete(DriverFailures::isUnknownDatabase);
    }

    @Override
    public void close() {
        markers.disposeLater().onErrorComplete().subscribe();
    }

    private Mono<Long> number(String query) {
        return Mono.usingWhen(
                        markers.create(),
                        connection -> Flux.from(
                                        connection.createStatement(query).execute())
                                .concatMap(result -> result.map(row -> requireNonNull(row.get(0, Long.class))))
                                .single(),
                        Connection::close)
                .timeout(ANSWER_TIMEOUT, Mono.error(() -> new TimeoutException("it does not answer")))
                .onErrorMap(failure -> DriverFailures.explain(address, failure));
    }
}
