package dev.freshet.ingest.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.DriverFailures;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.connection.StreamWatch;
import dev.freshet.ingest.postgres.connection.Waits;
import dev.freshet.ingest.postgres.snapshot.PostgresSnapshot;
import dev.freshet.ingest.postgres.stream.ChangeStream;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.FollowedTables;
import dev.freshet.ingest.postgres.table.Pin;
import dev.freshet.ingest.postgres.table.PublicationName;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.ingest.upstream.Verdict.Drift;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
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

    private record Started(String run, Epoch epoch, ChangeStream stream) {}

    private final Address address;
    private final String name;
    private final PublicationName publication;
    private final Link control;
    private final Link catalog;
    private final Waits waits;
    private final FollowedTables tables;
    private volatile @Nullable Started started;

    // Used on the catalog link's thread only.
    private @Nullable Map<Long, FollowedTable> formattedTables;
    private String formattedState = "";
    private Map<Long, Drift> drifts = Map.of();

    PostgresSession(Address address, String name, PublicationName publication, Obstacles obstacles) {
        this.address = address;
        this.name = name;
        this.publication = publication;
        this.control = Link.prompt(address, "control");
        this.catalog = Link.prompt(address, "catalog");
        this.waits = new Waits(catalog, obstacles);
        this.tables = new FollowedTables(publication.name());
    }

    @Override
    public Mono<Void> takeOver() {
        return control.run(sql -> {
            ServerChecks.checkPrimary(sql, address);
            new Slot(sql, name).takeOver();
            PostgresSnapshot.endAll(sql, name);
        });
    }

    @Override
    public Mono<Void> start(LogWriter.@Nullable Resume resume, List<Mirror> mirrors) {
        ResumeState stored = resume == null ? null : ResumeState.parse(resume.state());
        Map<Long, Pin> pins = stored == null ? Map.of() : stored.pins();
        boolean goesOn = mirrors.stream().anyMatch(mirror -> pins.containsKey(mirror.id()));
        return waits.call(
                        "making the replication slot",
                        control,
                        sql -> resume != null && stored != null && goesOn
                                ? goOn(sql, stored.epoch(), resume.boundary())
                                : beginEpoch(sql))
                .doOnNext(ready -> started = ready)
                .then(catalog.run(sql -> tables.restore(sql, mirrors, pins)));
    }

    @Override
    public Mono<Void> follow(List<Mirror> mirrors) {
        Mono<Boolean> unpublish = waits.call("unpublishing a table", control, sql -> {
            new Publication(sql, publication).retain(tables.memberOids());
            return true;
        });
        Flux<Void> publish = Flux.fromIterable(mirrors)
                .filter(mirror -> !tables.knows(mirror.id()))
                .concatMap(this::publish, 0);
        return catalog.run(sql -> tables.retain(mirrors))
                // The guard may have been first to a table.
                .then(unpublish.retry(1))
                .thenMany(publish)
                .then();
    }

    @Override
    public Flux<Changes> changes() {
        return StreamWatch.guard(Flux.defer(() -> started().stream().changes()), catalog, name)
                // The slot would stop at that change for ever. A new snapshot sees only what the tables hold now.
                .onErrorMap(
                        DriverFailures::isUnreadableText,
                        failure -> new StreamGap(
                                DriverFailures.explain(address, failure).detail()));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Mono<Verdict> verify() {
        return catalog.call(sql -> {
            tables.verify(sql);
            Map<Long, FollowedTable> followed = tables.current();
            if (followed != formattedTables) {
                started().epoch().check(sql, address, publication.name());
                formattedTables = followed;
                formattedState = new ResumeState(started().run(), started().epoch(), tables.pins()).format();
                drifts = tables.drifts();
            }
            return new Verdict(followed.keySet(), tables.failures(), drifts, formattedState);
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
        return new PostgresSnapshot(address, name, publication, waits, catalog.call(sql -> {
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
        String activity = "publishing " + mirror.table().qualifiedName();
        return waits.call(activity, control, sql -> new Publication(sql, publication).publish(mirror))
                .flatMap(table -> catalog.run(sql -> tables.add(table)))
                .onErrorResume(
                        FreshetException.class,
                        failure -> failure.code() == ErrorCode.UPSTREAM_CHANGED
                                ? Mono.fromRunnable(() -> tables.fail(mirror.id(), failure))
                                : Mono.error(failure));
    }

    private Started beginEpoch(Sql sql) throws SQLException {
        Slot slot = new Slot(sql, name);
        // Decoding reads the catalog as it was, so the publication must be older than the slot.
        slot.drop();
        new Publication(sql, publication).renew();
        return ready(sql, Epoch.read(sql, publication.name()), slot.create(), null);
    }

    private Started goOn(Sql sql, Epoch epoch, Boundary stored) throws SQLException {
        epoch.check(sql, address, publication.name());
        if (stored.position() > sql.number("SELECT (pg_current_wal_lsn() - '0/0')::int8")) {
            throw new StreamGap(address + " was restored to an earlier state than Freshet has read");
        }
        String subject = "the replication slot " + name;
        Slot.State slot = new Slot(sql, name).state().orElseThrow(() -> new StreamGap(subject + " was dropped"));
        if (!slot.usable()) {
            throw new StreamGap(subject + " was invalidated, as by max_slot_wal_keep_size");
        }
        long confirmed = slot.confirmedPosition();
        if (confirmed > stored.position()) {
            throw new StreamGap(subject + " is ahead of Freshet's store: the store was restored, "
                    + "or something else has read the slot");
        }
        return ready(sql, epoch, confirmed, confirmed < stored.position() ? stored : null);
    }

    private Started ready(Sql sql, Epoch epoch, long from, @Nullable Boundary stored) throws SQLException {
        return new Started(
                sql.strings("SELECT " + ResumeState.RUN).get(0),
                epoch,
                new ChangeStream(address, sql.majorVersion(), name, publication.name(), from, stored, tables));
    }
}
