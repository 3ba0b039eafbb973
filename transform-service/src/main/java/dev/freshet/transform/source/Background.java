package dev.freshet.transform.source;

import dev.freshet.service.work.Workers;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The jobs that run beside one source's stream. Closing cancels them all. */
final class Background implements AutoCloseable {
    /** Work that has been started. */
    record Job<T>(Supplier<@Nullable T> outcome, Disposable running) {
        /** Empty until it has finished. */
        Optional<T> result() {
            return Optional.ofNullable(outcome.get());
        }

        void cancel() {
            running.dispose();
        }
    }

    private final Workers workers;
    private final Sinks.Many<Boolean> ends = Sinks.many().replay().latestOrDefault(true);
    private final Sinks.Empty<Void> closed = Sinks.empty();

    Background(Workers workers) {
        this.workers = workers;
    }

    Workers workers() {
        return workers;
    }

    /** Starts a job. If it fails it never has a result, and {@link #ends()} fails. */
    <T> Job<T> start(Mono<T> work) {
        AtomicReference<@Nullable T> result = new AtomicReference<>();
        Disposable running = work.takeUntilOther(closed.asMono())
                .subscribe(
                        value -> {
                            result.set(value);
                            signal(null);
                        },
                        this::signal);
        return new Job<>(result::get, running);
    }

    /** A signal now and after each job that has its result. It fails when a job does. */
    Flux<Boolean> ends() {
        return ends.asFlux();
    }

    @Override
    public void close() {
        closed.tryEmitEmpty();
    }

    private synchronized void signal(@Nullable Throwable failure) {
        if (failure == null) {
            ends.tryEmitNext(true);
        } else {
            ends.tryEmitError(failure);
        }
    }
}
