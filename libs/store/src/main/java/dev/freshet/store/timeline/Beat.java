package dev.freshet.store.timeline;

import java.time.Duration;
import reactor.core.publisher.Mono;

/** Keeps a process's timers in step, so that it wakes once for many of them and they can share a round trip. */
public final class Beat {
    private Beat() {}

    /** Emits at the next multiple of a period after it is subscribed to, which is at most a period away. */
    public static Mono<Long> next(Duration period) {
        long nanos = period.toNanos();
        return Mono.defer(() -> Mono.delay(Duration.ofNanos(nanos - Math.floorMod(System.nanoTime(), nanos))));
    }
}
