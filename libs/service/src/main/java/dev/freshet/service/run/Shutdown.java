package dev.freshet.service.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Tells requests that the process is stopping. It stops in this order:
 *
 * <ol>
 *   <li>Readiness is withdrawn, and feeds end, since they would never finish.
 *   <li>The port closes. Requests under way have the grace period to finish, and are then failed.
 *   <li>Work under leases stops, and the leases are released. Until now requests may have been waiting for that work.
 *   <li>Connections and threads are closed.
 * </ol>
 */
public final class Shutdown implements SmartLifecycle {
    /** The lifecycle phase of background work: after the web server has drained, and before it is closed. */
    public static final int WORK_PHASE = WebServerApplicationContext.GRACEFUL_SHUTDOWN_PHASE - 1;

    private final Duration grace;

    /** Every request is here for a while, and Reactor's own sinks copy their subscribers for each that comes or goes. */
    private final Set<MonoSink<Boolean>> waiting = ConcurrentHashMap.newKeySet();

    private volatile boolean begun;
    private volatile boolean overdue;

    public Shutdown(Duration grace) {
        this.grace = grace;
    }

    public static FreshetException failure() {
        return new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "the server is stopping");
    }

    public boolean hasBegun() {
        return begun;
    }

    public boolean isOverdue() {
        return overdue;
    }

    /** Emits when the grace period is over. */
    public Mono<Boolean> overdue() {
        return Mono.create(sink -> {
            waiting.add(sink);
            sink.onDispose(() -> waiting.remove(sink));
            if (overdue) {
                tell(sink);
            }
        });
    }

    /** Cancels work that outlasts the grace period, which then fails with {@link #failure}. */
    public <T> Mono<T> limit(Mono<T> work) {
        return work.timeout(overdue(), Mono.error(Shutdown::failure));
    }

    @Override
    public void start() {}

    @Override
    public void stop() {
        begun = true;
        Mono.delay(grace).subscribe(tick -> {
            overdue = true;
            waiting.forEach(this::tell);
        });
    }

    @Override
    public boolean isRunning() {
        return !begun;
    }

    private void tell(MonoSink<Boolean> sink) {
        if (waiting.remove(sink)) {
            sink.success(true);
        }
    }
}
