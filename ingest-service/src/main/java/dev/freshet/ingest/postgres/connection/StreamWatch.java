package dev.freshet.ingest.postgres.connection;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Notices a half-open change stream. Silence proves nothing there, since a server may decode for hours and have nothing
 * to send. But the server ends a stream from which it hears no reports, and another connection can see that it has.
 */
public final class StreamWatch {
    private static final int LOOKS_PER_SILENCE = 10;
    private static final String IS_STREAMING =
            "SELECT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ? AND active)";

    private StreamWatch() {}

    /** An endless stream, which is cancelled and fails once its slot is not in use or cannot be looked at. */
    public static <T> Flux<T> guard(Flux<T> stream, Link observer, String slot) {
        Address address = observer.address();
        Duration interval = address.silence().dividedBy(LOOKS_PER_SILENCE);
        Mono<Void> lost = Mono.defer(() -> {
            // The stream has time to connect, and later one more look in which to fail with its own, better words.
            AtomicInteger patience = new AtomicInteger(LOOKS_PER_SILENCE);
            return Flux.interval(interval)
                    .onBackpressureDrop()
                    .concatMap(tick -> observer.call(sql -> sql.test(IS_STREAMING, slot)), 0)
                    .takeUntil(streaming -> patience.updateAndGet(left -> streaming ? 2 : left - 1) == 0)
                    .then(Mono.error(() -> DriverFailures.explain(address, new TimeoutException())));
        });
        // An error would pass through takeUntilOther without cancelling the stream, which would stay connected.
        return Flux.defer(() -> {
            Sinks.Empty<T> verdict = Sinks.empty();
            return stream.takeUntilOther(lost.doOnError(verdict::tryEmitError).onErrorComplete())
                    .concatWith(verdict.asMono());
        });
    }
}
