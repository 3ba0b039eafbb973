package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import dev.freshet.store.timeline.CollectionFrontier;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Drives one session: its stream into the change log, its mirrors after the catalog, their snapshots, and heartbeats. */
final class Capture {

    /** A heartbeat advances an idle source's position, shows its lag, and has its tables checked. */
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);

    private final Store store;
    private final Lease lease;
    private final Source source;
    private final Upstream upstream;
    private final Session session;
    private final StatusReporter status;
    private final SourceMeters meters;

    private final MirrorMarks marks;

    Capture(
            Store store,
            Lease lease,
            Source source,
            Upstream upstream,
            Session session,
            StatusReporter status,
            SourceMeters meters) {
        this.store = store;
        this.lease = lease;
        this.source = source;
        this.upstream = upstream;
        this.session = session;
        this.status = status;
        this.meters = meters;
        this.marks = new MirrorMarks(store.marks(), lease, source);
    }

    /** Ends only with an error. */
    Mono<Void> run(LogWriter log) {
        Snapshotter snapshotter = new Snapshotter(store, lease, upstream, session, status, meters);
        // The catalog is read after the log is ours, so it has every mirror that an earlier owner followed.
        return soundMirrors()
                .flatMap(mirrors -> session.start(log.resume().orElse(null), mirrors))
                .then(Mono.defer(() -> Mono.when(snapshotter.run(logChanges(log)), followCatalog(), heartbeats())))
                .onErrorResume(StreamGap.class, marks::endEpoch);
    }

    /** Gives the followed mirrors of each boundary once it is stored. */
    private Flux<Set<Long>> logChanges(LogWriter log) {
        Cadence cadence = new Cadence(System.nanoTime());
        // With no prefetch, all that arrives during one append goes into the next.
        return session.changes()
                .concatMap(
                        changes -> cadence.pace(
                                changes,
                                session.verify()
                                        .flatMap(verdict -> marks.store(verdict).then(append(log, changes, verdict)))),
                        0);
    }

    private Mono<Set<Long>> append(LogWriter log, Changes changes, Verdict verdict) {
        Map<Long, Batch> operations = new HashMap<>(changes.operations());
        operations.keySet().retainAll(verdict.followed());
        operations.keySet().removeAll(verdict.failures().keySet());
        Boundary boundary = changes.boundary();
        if (boundary == null) {
            return meters.appending(operations, log.appendPiece(operations)).then(Mono.empty());
        }
        return meters.appending(operations, log.append(operations, boundary, verdict.state(), verdict.history()))
                .map(sequence -> {
                    session.acknowledge(boundary.position());
                    status.streaming();
                    return verdict.followed();
                });
    }

    private Flux<Marker> followCatalog() {
        return Flux.<Object>merge(
                        store.catalog().updates().map(this::mirrorsIn).distinctUntilChanged(), marks.changes())
                .onBackpressureLatest()
                // The marker brings a boundary, with which the outcome is stored.
                .concatMap(change -> soundMirrors().flatMap(session::follow).then(upstream.mark()), 0);
    }

    /** A failed heartbeat ends the session. PostgreSQL, for one, cannot finish shutting down while we are connected. */
    private Flux<Marker> heartbeats() {
        return Flux.interval(HEARTBEAT_INTERVAL).onBackpressureDrop().concatMap(tick -> upstream.mark(), 0);
    }

    private List<Mirror> mirrorsIn(Catalog catalog) {
        return catalog.dependents(Mirror.class, source.id());
    }

    private Mono<List<Mirror>> soundMirrors() {
        return store.timeline()
                .fresh()
                .flatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .map(catalog -> mirrorsIn(catalog).stream()
                                .filter(mirror -> frontiers
                                        .collection(mirror.id())
                                        .filter(CollectionFrontier::stale)
                                        .isEmpty())
                                .toList()));
    }
}
