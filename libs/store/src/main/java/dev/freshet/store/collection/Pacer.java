package dev.freshet.store.collection;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/**
 * Keeps background work to half of the time: one piece runs at once, and the next waits for as long again as it took.
 * Pieces run in the order in which they came, and each caller has one waiting at most.
 */
final class Pacer {
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    Mono<Void> run(Mono<Void> work) {
        return Mono.defer(() -> {
            CompletableFuture<Void> rested = new CompletableFuture<>();
            Mono<Void> timed = Mono.using(
                    System::nanoTime,
                    began -> work,
                    began -> rested.completeOnTimeout(null, System.nanoTime() - began, TimeUnit.NANOSECONDS));
            return Mono.fromFuture(enqueue(rested), true).then(timed).doOnCancel(() -> rested.complete(null));
        });
    }

    /** Gives the end of all that came before. */
    private synchronized CompletableFuture<Void> enqueue(CompletableFuture<Void> rested) {
        CompletableFuture<Void> before = last;
        last = CompletableFuture.allOf(before, rested);
        return before;
    }
}
