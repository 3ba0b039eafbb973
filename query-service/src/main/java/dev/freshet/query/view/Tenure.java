package dev.freshet.query.view;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.problem.Failures;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.lease.Lease;
import java.util.Set;
import java.util.concurrent.CancellationException;
import reactor.core.publisher.Mono;

/** What an owner does under a view's lease, wherever the view's operators run. */
record Tenure(Store store, Lease lease, long viewId) {
    /**
     * Runs until the view is dropped, or has retired and reached its end. If it is cancelled or fails, another owner starts
     * from what the store holds.
     */
    Mono<Void> run(Mono<Void> maintain) {
        return Mono.when(
                        maintain.onErrorResume(Tenure::isOwnFault, this::report),
                        store.compactor().run(lease, viewId))
                .takeUntilOther(store.timeline().updates(frontiers -> frontiers.isOver(viewId)))
                // A write may be refused before the news of the view's end arrives.
                .onErrorResume(
                        ConflictException.class,
                        refused -> store.timeline()
                                .fresh()
                                .flatMap(now -> now.isOver(viewId) ? Mono.empty() : Mono.error(refused)));
    }

    /** Whether readers should hear of a failure, in place of waiting for the next owner to meet it too. */
    private static boolean isOwnFault(Throwable failure) {
        if (failure instanceof FreshetException known) {
            return known.code() == ErrorCode.FLINK_UNAVAILABLE
                    || !Set.of(
                                    ErrorCode.Category.UNAVAILABLE,
                                    ErrorCode.Category.NOT_FOUND,
                                    ErrorCode.Category.GONE,
                                    ErrorCode.Category.TOO_BUSY)
                            .contains(known.code().category());
        }
        return !(failure instanceof ConflictException
                || failure instanceof LeaseLostException
                || failure instanceof CancellationException);
    }

    private Mono<Void> report(Throwable failure) {
        return store.collections()
                .failView(lease, viewId, Failures.explain(failure))
                .onErrorComplete()
                .then(Mono.error(failure));
    }
}
