package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Horizons;
import dev.freshet.catalog.transaction.Past;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.Store;
import java.time.Duration;
import java.util.Optional;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The store's part in one request's statements on history: it reads the past, and waits for their times. */
final class History {
    /** A reader that has ended or moved on is still listed for a moment. */
    private static final Retry READERS_MOVE = Retry.fixedDelay(6, Duration.ofMillis(200))
            .filter(failure -> failure instanceof FreshetException known && known.code() == ErrorCode.HELD)
            .onRetryExhaustedThrow((policy, last) -> last.failure());

    private final Store store;
    private final Deadline deadline;

    /** A time of the request's own, later than any that its sender has seen. */
    private final Mono<Long> now;

    History(Store store, Deadline deadline) {
        this.store = store;
        this.deadline = deadline;
        now = Mono.defer(() -> store.timeline().take()).cache();
    }

    Mono<Past> past() {
        return now.flatMap(time -> store.timeline()
                .fresh()
                .flatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .zipWith(
                                store.catalog().names(frontiers), (catalog, names) -> new Past(time, catalog, names))));
    }

    /** Completes when nothing stands in the way of a transaction, and fails if something will go on doing so. */
    Mono<Void> await(Horizons horizons) {
        Mono<Void> reached = store.timeline()
                .updates()
                .concatMap(
                        frontiers -> store.catalog()
                                .at(frontiers.catalogTime())
                                .map(catalog -> horizons.awaited(catalog, frontiers)),
                        0)
                .doOnNext(awaited -> awaited.ifPresent(deadline::waitingFor))
                .takeUntil(Optional::isEmpty)
                .then();
        Mono<Void> released = Mono.defer(() -> store.holds().refusing())
                .flatMap(readers -> Mono.justOrEmpty(horizons.refusalBy(readers)))
                .doOnNext(refusal -> deadline.waitingFor("the readers in freshet.holds to let go"))
                .flatMap(Mono::<Void>error)
                .retryWhen(READERS_MOVE);
        return reached.then(released);
    }
}
