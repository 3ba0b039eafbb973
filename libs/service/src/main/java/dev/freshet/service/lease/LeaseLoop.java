package dev.freshet.service.lease;

import dev.freshet.service.run.Shutdown;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.lease.Leases;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Runs one piece of work for each wanted resource whose lease this process gets. As a bean it starts and stops with its
 * application.
 *
 * <p>Work is cancelled when its lease is lost, its resource is no longer wanted, its definition stops being equal, or
 * the loop stops. Work that fails is started again after a back-off, under a new lease. Work that completes is done: it
 * is not started again while its definition stays the same. In every case its lease is released first.
 *
 * @param <D> the definition of a resource: all that its work is built from
 */
public final class LeaseLoop<D> implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(LeaseLoop.class);

    private record Claim<D>(D definition, Contender contender) {}

    private final Leases leases;
    private final LeaseTiming timing;
    private final Flux<Map<String, D>> wanted;
    private final BiFunction<Lease, D, Mono<Void>> work;

    /** The latest claim on each resource, until it has been stopped and has let go. */
    private final Map<String, Claim<D>> claims = new HashMap<>();

    private @Nullable Disposable following;

    /**
     * A loop that has not started.
     *
     * @param wanted each element is every wanted resource's definition, by the name of its lease
     * @param work must not block the thread that subscribes to it or cancels it
     */
    public LeaseLoop(
            Leases leases, LeaseTiming timing, Flux<Map<String, D>> wanted, BiFunction<Lease, D, Mono<Void>> work) {
        this.leases = leases;
        this.timing = timing;
        this.wanted = wanted;
        this.work = work;
    }

    @Override
    public synchronized void start() {
        if (following == null) {
            Disposable.Swap subscription = Disposables.swap();
            following = subscription;
            subscription.update(
                    wanted.doOnError(failure -> log.warn("Cannot tell what to work on: {}", failure.toString()))
                            .retryWhen(Retry.backoff(Long.MAX_VALUE, timing.firstBackoff())
                                    .maxBackoff(timing.longestBackoff())
                                    .transientErrors(true))
                            .subscribe(this::reconcile));
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return following != null;
    }

    @Override
    public int getPhase() {
        return Shutdown.WORK_PHASE;
    }

    /** Blocks until all work is cancelled and its leases are released, or would have expired. */
    @Override
    public void stop() {
        stopAll().timeout(timing.term()).onErrorComplete().block();
    }

    @Override
    public void stop(Runnable whenStopped) {
        stopAll().doFinally(signal -> whenStopped.run()).subscribe();
    }

    private synchronized Mono<Void> stopAll() {
        if (following != null) {
            following.dispose();
            following = null;
        }
        List<Contender> contenders =
                claims.values().stream().map(Claim::contender).toList();
        contenders.forEach(Contender::stop);
        return Mono.when(contenders.stream().map(Contender::finished).toList());
    }

    private synchronized void reconcile(Map<String, D> definitions) {
        if (following == null) {
            return;
        }
        claims.forEach((resource, claim) -> {
            if (!claim.definition().equals(definitions.get(resource))) {
                claim.contender().stop();
            }
        });
        claims.values().removeIf(claim -> claim.contender().isGone());
        definitions.forEach((resource, definition) -> {
            Claim<D> previous = claims.get(resource);
            if (previous == null || previous.contender().isStopped()) {
                Contender contender = new Contender(leases, timing, resource, lease -> work.apply(lease, definition));
                claims.put(resource, new Claim<>(definition, contender));
                contender.startAfter(
                        previous == null ? Mono.empty() : previous.contender().finished());
            }
        });
    }
}
