package dev.freshet.query.replica;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Lets one piece of work run at a time, with no queue: whoever finds work under way waits for it and then looks again at
 * whether its own is still needed. Work outlives the caller that began it, since others may be waiting for it too.
 */
final class Turns {
    private Sinks.@Nullable Empty<Void> current;

    /** Completes once {@code done} holds, running {@code work} or waiting for other work until it does. */
    Mono<Void> until(BooleanSupplier done, Supplier<Mono<Void>> work) {
        Mono<Void> turn = Mono.defer(() -> take(() -> done.getAsBoolean() ? Mono.empty() : work.get()));
        return Mono.defer(() -> done.getAsBoolean()
                ? Mono.empty()
                : turn.repeat(() -> !done.getAsBoolean()).then());
    }

    /** Runs {@code work} unless other work is under way, and completes with whichever of them ran. */
    Mono<Void> take(Supplier<Mono<Void>> work) {
        Sinks.Empty<Void> mine = Sinks.empty();
        synchronized (this) {
            if (current != null) {
                return current.asMono();
            }
            current = mine;
        }
        Mono.defer(work).doOnTerminate(this::end).subscribe(null, mine::tryEmitError, mine::tryEmitEmpty);
        return mine.asMono();
    }

    private synchronized void end() {
        current = null;
    }
}
