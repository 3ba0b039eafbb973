package dev.freshet.store.collection;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/**
 * Keeps background work to half of a core: one piece runs at once, and the next waits for as long again as it took. A
 * rest is at most a second, so work that falls behind, and whose pieces grow, gets up to a whole core. Pieces run in
 * the order in which they came, and each caller has one waiting at most.
 */
final class Pacer {
    private static final long LONGEST_REST_NANOS = 1_000_000_000;

    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    Mono<Void> run(Mono<Void> work) {
        return Mono.defer(() -> {
            CompletableFuture<Void> rested = new CompletableFuture<>();
            Mono<Void> timed = Mono.using(
                    System::nanoTime,
                    began -> work,
                    began -> rested.completeOnTimeout(
                            null, Math.min(System.nanoTime() - began, LONGEST_REST_NANOS), TimeUnit.NANOSECONDS));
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
