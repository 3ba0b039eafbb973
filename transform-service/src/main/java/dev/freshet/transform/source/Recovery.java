package dev.freshet.transform.source;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.SourceStatus;
import reactor.core.publisher.Mono;

/**
 * Clears an earlier owner's failure, once this one has made progress. Tables are loaded beside the commits, so a lack of
 * room is over only when all have been.
 */
final class Recovery {
    private final Store store;
    private final Lease lease;
    private final long sourceId;
    private final Mono<Boolean> lackedRoom;
    private volatile boolean reported;

    Recovery(Store store, Lease lease, long sourceId) {
        this.store = store;
        this.lease = lease;
        this.sourceId = sourceId;
        lackedRoom = store.statuses()
                .all()
                .mapNotNull(statuses -> statuses.get(sourceId))
                .mapNotNull(SourceStatus::failure)
                .filter(failure -> failure.code() == ErrorCode.TOO_LARGE)
                .hasElement()
                .cache();
    }

    Mono<Void> progressed() {
        return Mono.defer(() -> reported
                ? Mono.empty()
                : lackedRoom
                        .flatMap(lacked -> lacked ? isLoading() : Mono.just(false))
                        .flatMap(loading -> loading ? Mono.empty() : report()));
    }

    private Mono<Boolean> isLoading() {
        return store.timeline()
                .fresh()
                .flatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .flatMapIterable(catalog -> catalog.all(Stored.class))
                        .filter(collection -> collection.dependencies().contains(sourceId))
                        .any(collection -> !frontiers
                                .collection(collection.id())
                                .orElseThrow()
                                .started()));
    }

    private Mono<Void> report() {
        reported = true;
        return store.statuses().report(lease, sourceId, SourceStatus.Stage.TRANSFORM, SourceStatus.State.RUNNING);
    }
}
