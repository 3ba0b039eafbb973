package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Changes;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Drives one session: its stream into the change log, its mirrors after the catalog, their snapshots, and heartbeats. */
final class Capture {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    /** A heartbeat advances an idle source's position, shows its lag, and has its tables checked. */
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);

    private final Store store;
    private final Lease lease;
    private final Source source;
    private final Upstream upstream;
    private final Session session;
    private final StatusReporter status;
    private final SourceMeters meters;

    /** The mirrors whose failure the store holds. */
    private final Set<Long> failed = ConcurrentHashMap.newKeySet();

    private final Sinks.Many<Integer> failedCount = Sinks.many().replay().latestOrDefault(0);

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
    }

    /** Ends only with an error. */
    Mono<Void> run(LogWriter log) {
        Snapshotter snapshotter = new Snapshotter(store, lease, upstream, session, status, meters);
        // The catalog is read after the log is ours, so it has every mirror that an earlier owner followed.
        return store.timeline()
                .fresh()
                .doOnNext(frontiers -> frontiers.collections().forEach((id, collection) -> {
                    if (collection.failure() != null) {
                        failed.add(id);
                    }
                }))
                .flatMap(frontiers -> store.catalog().at(frontiers.catalogTime()))
                .flatMap(catalog -> session.start(log.resume().orElse(null), withoutFailed(mirrorsIn(catalog))))
                .then(Mono.defer(() -> Mono.when(snapshotter.run(logChanges(log)), followCatalog(), heartbeats())));
    }

    /** Gives the followed mirrors of each boundary once it is stored. */
    private Flux<Set<Long>> logChanges(LogWriter log) {
        // With no prefetch, all that arrives during one append goes into the next.
        return session.changes()
                .concatMap(
                        changes -> session.verify()
                                .flatMap(verdict -> storeFailures(verdict).then(append(log, changes, verdict))),
                        0);
    }

    private Mono<Void> storeFailures(Verdict verdict) {
        return Flux.fromIterable(verdict.failures().entrySet())
                .filter(failure -> !failed.contains(failure.getKey()))
                .concatMap(failure -> store.marks()
                        .markStale(lease, failure.getKey(), failure.getValue())
                        .doOnSuccess(done -> {
                            LOG.warn(
                                    "Source {}: {}",
                                    source.name(),
                                    failure.getValue().detail());
                            failed.add(failure.getKey());
                            failedCount.emitNext(failed.size(), Sinks.EmitFailureHandler.FAIL_FAST);
                        }))
                .then();
    }

    private Mono<Set<Long>> append(LogWriter log, Changes changes, Verdict verdict) {
        Map<Long, Batch> operations = new HashMap<>(changes.operations());
        operations.keySet().retainAll(verdict.followed());
        operations.keySet().removeAll(verdict.failures().keySet());
        Boundary boundary = changes.boundary();
        if (boundary == null) {
            return meters.appending(operations, log.appendPiece(operations)).then(Mono.empty());
        }
        return meters.appending(operations, log.append(operations, boundary, verdict.state()))
                .map(sequence -> {
                    session.acknowledge(boundary.position());
                    status.streaming();
                    return verdict.followed();
                });
    }

    private Flux<Long> followCatalog() {
        Flux<List<Mirror>> mirrors =
                store.catalog().updates().map(this::mirrorsIn).distinctUntilChanged();
        return Flux.combineLatest(mirrors, failedCount.asFlux(), (all, count) -> withoutFailed(all))
                .onBackpressureLatest()
                // The marker brings a boundary, with which the outcome is stored.
                .concatMap(wanted -> session.follow(wanted).then(upstream.mark()), 0);
    }

    /** A failed heartbeat ends the session. PostgreSQL, for one, cannot finish shutting down while we are connected. */
    private Flux<Long> heartbeats() {
        return Flux.interval(HEARTBEAT_INTERVAL).onBackpressureDrop().concatMap(tick -> upstream.mark(), 0);
    }

    private List<Mirror> mirrorsIn(Catalog catalog) {
        return catalog.dependents(Mirror.class, source.id());
    }

    private List<Mirror> withoutFailed(List<Mirror> mirrors) {
        return mirrors.stream().filter(mirror -> !failed.contains(mirror.id())).toList();
    }
}
