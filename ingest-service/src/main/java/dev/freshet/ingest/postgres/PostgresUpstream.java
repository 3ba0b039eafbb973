package dev.freshet.ingest.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.DriverFailures;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.PromptPool;
import dev.freshet.ingest.postgres.snapshot.PostgresSnapshot;
import dev.freshet.ingest.postgres.table.PublicationName;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import reactor.core.publisher.Mono;

/** One source's database, and the few connections that write markers to it. */
final class PostgresUpstream implements Upstream {
    /** The message is in the WAL after every earlier commit, and before its own. */
    private static final String MARK =
            "SELECT " + ResumeState.RUN + ", (pg_logical_emit_message(true, 'freshet', '') - '0/0')::int8";

    private final Address address;
    private final String name;
    private final PublicationName publication;
    private final PromptPool markers;

    PostgresUpstream(Address address, String name, PublicationName publication) {
        this.address = address;
        this.name = name;
        this.publication = publication;
        markers = new PromptPool(address, "marker");
    }

    @Override
    public Mono<Marker> mark() {
        return markers.one(
                MARK,
                row -> new Marker(requireNonNull(row.get(0, String.class)), requireNonNull(row.get(1, Long.class))));
    }

    @Override
    public String runOf(String state) {
        return ResumeState.parse(state).run();
    }

    @Override
    public Mono<Void> protect() {
        return publication.given() ? Mono.never() : WriteGuard.run(address, name);
    }

    @Override
    public Mono<Long> retainedBytes() {
        return markers.number(
                "SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0)::int8 FROM pg_replication_slots"
                        + " WHERE slot_name = '" + name + "'");
    }

    @Override
    public Session newSession(Obstacles obstacles) {
        return new PostgresSession(address, name, publication, obstacles);
    }

    @Override
    public Mono<Void> cleanUp() {
        return Mono.using(
                        () -> Link.prompt(address, "clean-up"),
                        link -> link.run(sql -> {
                            Slot slot = new Slot(sql, name);
                            slot.takeOver();
                            PostgresSnapshot.endAll(sql, name);
                            slot.drop();
                            new Publication(sql, publication).drop();
                        }))
                // A database takes its slots and publications with it.
                .onErrorComplete(DriverFailures::isUnknownDatabase);
    }

    @Override
    public void close() {
        markers.close();
    }
}
