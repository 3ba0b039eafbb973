package dev.freshet.ingest.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.ResumeState.History;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.connection.Waits;
import dev.freshet.ingest.postgres.snapshot.PostgresSnapshot;
import dev.freshet.ingest.postgres.stream.ChangeStream;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.FollowedTables;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.LogWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One attempt to read a PostgreSQL database. Whatever may wait for the application's locks runs on the control link, and
 * the checks that every commit needs run on the other, so that a blocked table holds up no stream.
 */
final class PostgresSession implements Session {
    private static final String ESTIMATE = """
            SELECT coalesce(sum(CASE WHEN reltuples > 0 THEN reltuples::int8 ELSE pg_stat_get_live_tuples(oid) END), 0)
            FROM pg_class WHERE oid = ANY (?::oid[])""";

    private record Started(History history, ChangeStream stream) {}

    private final Address address;
    private final String name;
    private final Link control;
    private final Link catalog;
    private final Waits waits;
    private final FollowedTables tables;
    private volatile @Nullable Started started;

    // Used on the catalog link's thread only.
    private @Nullable Map<Long, FollowedTable> formattedTables;
    private String formattedState = "";

    PostgresSession(Address address, String name, Obstacles obstacles) {
        this.address = address;
        this.name = name;
        this.control = Link.patient(address, "control");
        this.catalog = Link.prompt(address, "catalog");
        this.waits = new Waits(catalog, obstacles);
        this.tables = new FollowedTables(name);
    }

    @Override
    public Mono<Void> takeOver() {
        return control.run(sql -> {
            ServerChecks.checkPrimary(sql, address);
            new Slot(sql, name).takeOver();
        });
    }

    @Override
    public Mono<Void> start(LogWriter.@Nullable Resume resume, List<Mirror> mirrors) {
        ResumeState stored = resume == null ? null : ResumeState.parse(resume.state());
        Mono<Started> prepared = waits.call("making the replication slot", control, sql -> {
            History history = History.read(sql);
            long from = resume == null || stored == null
                    ? create(sql)
                    : checkContinuity(
                            sql, stored.history(), history, resume.boundary().position());
            return new Started(history, new ChangeStream(address, sql.majorVersion(), name, from, tables));
        });
        return prepared.doOnNext(ready -> started = ready)
                .then(catalog.run(sql -> tables.restore(sql, mirrors, stored == null ? Map.of() : stored.pins())));
    }

    @Override
    public Mono<Void> follow(List<Mirror> mirrors) {
        Set<Long> ids = mirrors.stream().map(Mirror::id).collect(Collectors.toSet());
        Mono<Boolean> unpublish = waits.call("unpublishing a table", control, sql -> {
            new Publication(sql, name).retain(tables.memberOids());
            return true;
        });
        Flux<Void> publish = Flux.fromIterable(mirrors)
                .filter(mirror -> !tables.knows(mirror.id()))
                .concatMap(this::publish, 0);
        return catalog.run(sql -> tables.retain(ids))
                .then(unpublish)
                .thenMany(publish)
                .then();
    }

    @Override
    public Flux<Changes> changes() {
        return Flux.defer(() -> started().stream().changes());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Mono<Verdict> verify() {
        return catalog.call(sql -> {
            tables.verify(sql);
            Map<Long, FollowedTable> followed = tables.current();
            if (followed != formattedTables) {
                formattedTables = followed;
                formattedState = new ResumeState(started().history(), tables.pins()).format();
            }
            return new Verdict(followed.keySet(), tables.failures(), formattedState);
        });
    }

    @Override
    public void acknowledge(long position) {
        started().stream().acknowledge(position);
    }

    @Override
    public Mono<Long> estimateRows(Mirror mirror) {
        return catalog.call(sql -> {
            FollowedTable table = tables.current().get(mirror.id());
            return table == null
                    ? 0
                    : sql.number(ESTIMATE, Sql.array(table.pin().memberOids()));
        });
    }

    @Override
    public UpstreamSnapshot newSnapshot() {
        return new PostgresSnapshot(address, name, waits, catalog.call(sql -> {
            tables.verify(sql);
            return tables.current();
        }));
    }

    @Override
    public void close() {
        control.close();
        catalog.close();
    }

    private Started started() {
        return requireNonNull(started, "the session has not started");
    }

    private Mono<Void> publish(Mirror mirror) {
        String activity =
                "publishing " + mirror.table().schema() + "." + mirror.table().name();
        return waits.call(activity, control, sql -> new Publication(sql, name).publish(mirror))
                .flatMap(table -> catalog.run(sql -> tables.add(table)))
                .onErrorResume(
                        FreshetException.class,
                        failure -> failure.code() == ErrorCode.UPSTREAM_CHANGED
                                ? Mono.fromRunnable(() -> tables.fail(mirror.id(), failure))
                                : Mono.error(failure));
    }

    /** Nothing has been stored yet, so whatever an earlier attempt made will do. */
    private long create(Sql sql) throws SQLException {
        Publication publication = new Publication(sql, name);
        Slot slot = new Slot(sql, name);
        Optional<Slot.State> state = slot.state();
        if (publication.exists() && state.isPresent() && state.get().usable()) {
            return state.get().confirmedPosition();
        }
        // Decoding reads the catalog as it was, so the publication must be older than the slot.
        slot.drop();
        if (!publication.exists()) {
            publication.create();
        }
        return slot.create();
    }

    /** In each of these cases PostgreSQL would stream on, or let us make a new slot, and changes would be missing. */
    private long checkContinuity(Sql sql, History stored, History now, long position) throws SQLException {
        if (stored.systemIdentifier() != now.systemIdentifier()) {
            throw broken(address + " is now another database cluster");
        }
        if (stored.timeline() != now.timeline()) {
            throw broken(address + " was restored or failed over, from timeline " + stored.timeline() + " to "
                    + now.timeline());
        }
        if (position > sql.number("SELECT (pg_current_wal_lsn() - '0/0')::int8")) {
            throw broken(address + " was restored to an earlier state than Freshet has read");
        }
        Slot.State slot =
                new Slot(sql, name).state().orElseThrow(() -> broken("the replication slot " + name + " was dropped"));
        if (!slot.usable()) {
            throw broken("the replication slot " + name + " was invalidated, as by max_slot_wal_keep_size");
        }
        if (slot.confirmedPosition() > position) {
            throw broken("the replication slot " + name + " is ahead of Freshet's store: the store was restored, "
                    + "or something else has read the slot");
        }
        if (!new Publication(sql, name).exists()) {
            throw broken("the publication " + name + " was dropped");
        }
        return position;
    }

    private static FreshetException broken(String why) {
        return new FreshetException(ErrorCode.UPSTREAM_CHANGED, "the change stream cannot go on without a gap: " + why)
                .withHint("Drop the source and create it again.");
    }
}
