package dev.freshet.ingest.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.service.problem.Failures;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.SnapshotWriter;
import dev.freshet.store.timeline.CollectionFrontier;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Takes the snapshots that a session's mirrors need. Mirrors that become followed together share a round: one snapshot,
 * with their tables read in turn. A round that fails is tried again without what it finished, and the stream goes on.
 */
final class Snapshotter {
    /** A second round lets a table that is added later pass a long snapshot. */
    private static final int ROUNDS_AT_ONCE = 2;

    private static final int APPENDS_AT_ONCE = 3;
    private static final long PIECE_BYTES = OperationBuffer.FULL_BYTES / 2;
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofSeconds(10);

    private record Registered(Mirror mirror, SnapshotWriter writer) {}

    private final Store store;
    private final Lease lease;
    private final Upstream upstream;
    private final Session session;
    private final StatusReporter status;
    private final SourceMeters meters;
    private final Set<Long> claimed = ConcurrentHashMap.newKeySet();

    Snapshotter(
            Store store, Lease lease, Upstream upstream, Session session, StatusReporter status, SourceMeters meters) {
        this.store = store;
        this.lease = lease;
        this.upstream = upstream;
        this.session = session;
        this.status = status;
        this.meters = meters;
    }

    /** Takes the ids of the mirrors whose changes are durably being logged, and never holds their publisher back. */
    Mono<Void> run(Flux<Set<Long>> followed) {
        return followed.distinctUntilChanged()
                .onBackpressureLatest()
                .flatMap(ids -> round(ids.stream().filter(claimed::add).toList()), ROUNDS_AT_ONCE)
                .then();
    }

    private Mono<Void> round(List<Long> mirrorIds) {
        if (mirrorIds.isEmpty()) {
            return Mono.empty();
        }
        return needingSnapshots(mirrorIds)
                .concatMap(this::register)
                .collectList()
                .filter(registered -> !registered.isEmpty())
                .flatMap(registered -> copy(mirrorIds, registered))
                .retryWhen(Backoff.upTo(LONGEST_RETRY_DELAY).doBeforeRetry(retry -> {
                    // A conflict means only that one of the mirrors has been dropped or has failed.
                    if (!(retry.failure() instanceof ConflictException)) {
                        status.report(mirrorIds, Failures.explain(retry.failure()));
                    }
                }))
                .doFinally(signal -> status.clear(mirrorIds));
    }

    private Flux<Mirror> needingSnapshots(List<Long> mirrorIds) {
        return store.timeline()
                .fresh()
                .flatMapMany(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .flatMapIterable(catalog -> mirrorIds.stream()
                                .filter(id -> frontiers
                                        .collection(id)
                                        .filter(Snapshotter::needsSnapshot)
                                        .isPresent())
                                .map(id -> catalog.get(Mirror.class, id))
                                .toList()));
    }

    private static boolean needsSnapshot(CollectionFrontier mirror) {
        return !mirror.started() && !mirror.snapshotFinished() && mirror.failure() == null;
    }

    private Mono<Registered> register(Mirror mirror) {
        return session.estimateRows(mirror)
                .flatMap(estimate -> store.snapshots().begin(lease, mirror, estimate))
                .map(writer -> new Registered(mirror, writer));
    }

    private Mono<Void> copy(Object round, List<Registered> tables) {
        return status.whileSnapshotting(Mono.using(
                session::newSnapshot,
                snapshot -> Flux.fromIterable(tables)
                        .concatMap(table -> snapshot.begin(table.mirror())
                                .doOnNext(position -> status.clear(round))
                                .flatMap(position -> copy(snapshot, position, table)))
                        .then()));
    }

    private Mono<Marker> copy(UpstreamSnapshot snapshot, long position, Registered table) {
        return snapshot.rows(table.mirror())
                .doOnNext(rows -> meters.copied(rows.size()))
                .transform(Snapshotter::inPieces)
                .flatMap(table.writer()::append, APPENDS_AT_ONCE)
                .then(table.writer().finish(position))
                // The mirror can start only once the log has passed the position.
                .then(upstream.mark());
    }

    private static Flux<List<Batch>> inPieces(Flux<Batch> rows) {
        return Flux.defer(() -> {
            AtomicLong bytes = new AtomicLong();
            return rows.bufferUntil(
                    batch -> bytes.updateAndGet(before -> (before < PIECE_BYTES ? before : 0) + batch.retainedBytes())
                            >= PIECE_BYTES);
        });
    }
}
