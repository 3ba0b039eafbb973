package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Narrowing;
import dev.freshet.catalog.transaction.Retirement;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** What must go on in the store when nothing else does. Every replica does it all, since each step can be repeated. */
public final class Upkeep implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration TICK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration RETENTION_INTERVAL = Duration.ofSeconds(2);
    private static final Duration GARBAGE_INTERVAL = Duration.ofSeconds(5);

    /** While nothing changes, a step that can wait is taken at one turn in so many, unless it has failed. */
    private static final int QUIET_TURNS = 5;

    private final Store store;
    private final Repairs repairs;
    private final Failovers failovers;
    private final Duration retain;
    private @Nullable Disposable running;

    public Upkeep(Store store, Repairs repairs, Failovers failovers, Duration retain) {
        this.failovers = failovers;
        this.repairs = repairs;
        this.store = store;
        this.retain = retain;
    }

    @Override
    public synchronized void start() {
        if (running == null) {
            // Half an interval counts as idle, or our own last tick could suppress the next.
            running = Mono.when(
                            repairs.run(),
                            failovers.run(),
                            every(
                                    TICK_INTERVAL,
                                    "tick the clock",
                                    () -> store.timeline().tick(TICK_INTERVAL.dividedBy(2))),
                            every(
                                    RETENTION_INTERVAL,
                                    "apply the retention",
                                    lessOftenWhenQuiet(() -> store.timeline().advanceSince(retain))),
                            every(RETENTION_INTERVAL, "remove unused generations, mirrors and columns", this::sweep),
                            every(GARBAGE_INTERVAL, "collect garbage", lessOftenWhenQuiet(store::collectGarbage)))
                    .subscribe();
        }
    }

    @Override
    public synchronized void stop() {
        if (running != null) {
            running.dispose();
            running = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return running != null;
    }

    private Supplier<Mono<Void>> lessOftenWhenQuiet(Supplier<Mono<Void>> step) {
        AtomicLong turns = new AtomicLong();
        Mono<Void> taken = Mono.defer(step).doOnError(failure -> turns.set(0));
        return () -> turns.getAndIncrement() % QUIET_TURNS == 0
                ? taken
                : store.timeline().recent().flatMap(frontiers -> frontiers.isQuiet() ? Mono.empty() : taken);
    }

    private Mono<Void> sweep() {
        return store.timeline()
                .recent()
                .flatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .flatMap(catalog -> {
                            Catalog swept = Narrowing.apply(Retirement.sweep(catalog, frontiers), frontiers);
                            return swept.entries().equals(catalog.entries())
                                    ? Mono.empty()
                                    : store.catalog().commit(catalog, swept, List.of(), "upkeep");
                        }))
                .onErrorComplete(ConflictException.class)
                .then();
    }

    /** Repeats a step for ever. An outage is logged when it begins and when it ends. */
    private static Mono<Void> every(Duration interval, String purpose, Supplier<Mono<Void>> step) {
        AtomicBoolean failing = new AtomicBoolean();
        return Mono.defer(step)
                .doOnSuccess(nothing -> {
                    if (failing.getAndSet(false)) {
                        log.info("Can {} again", purpose);
                    }
                })
                .doOnError(failure -> {
                    if (!failing.getAndSet(true)) {
                        log.warn("Cannot {}: {}", purpose, failure.getMessage());
                    }
                })
                .onErrorComplete()
                .then(Mono.delay(interval))
                .repeat()
                .then();
    }
}
