package dev.freshet.catalog.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Runs work one piece at a time, in order of arrival, with no thread waiting. */
final class Turns {
    private static final int MOST_WAITING = 256;

    private final Semaphore places = new Semaphore(MOST_WAITING);
    private final AtomicReference<Mono<Void>> last = new AtomicReference<>(Mono.empty());

    /** Cancelling does not stop the work, or the next piece could start while a commit is still on its way. */
    <T> Mono<T> take(Mono<T> work) {
        return Mono.defer(() -> {
            if (!places.tryAcquire()) {
                return Mono.error(new FreshetException(
                                ErrorCode.TOO_BUSY, MOST_WAITING + " catalog transactions are already waiting")
                        .withHint("Try again, or send several statements in one request."));
            }
            Sinks.Empty<Void> done = Sinks.empty();
            return last.getAndSet(done.asMono())
                    .then(work)
                    .doFinally(signal -> {
                        places.release();
                        done.tryEmitEmpty();
                    })
                    .cache();
        });
    }
}
