package dev.freshet.transform.source;

import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.SourceFrontier;
import dev.freshet.transform.plugin.run.PluginRunner;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs one source under one lease: from its stored cursor, through its change log, to its commits. */
final class SourceOwner {
    private static final long COMPACTION_INTERVAL_MICROS = 500_000;

    private final Store store;
    private final Lease lease;
    private final long sourceId;
    private final Workers workers;
    private final Background background;
    private final PluginRunner plugins;
    private final SourceMeters meters;
    private final Recovery recovery;

    private long compactedAt;

    SourceOwner(
            Store store,
            Lease lease,
            long sourceId,
            Workers workers,
            Background background,
            PluginRunner plugins,
            SourceMeters meters) {
        this.store = store;
        this.lease = lease;
        this.sourceId = sourceId;
        this.workers = workers;
        this.background = background;
        this.plugins = plugins;
        this.meters = meters;
        recovery = new Recovery(store, lease, sourceId);
    }

    /** Completes only if the source has been dropped already. */
    Mono<Void> run() {
        return store.timeline()
                .fresh()
                .flatMap(frontiers -> Mono.justOrEmpty(frontiers.source(sourceId))
                        .flatMap(log -> Mono.when(
                                transform(frontiers, log), store.compactor().run(lease, sourceId))));
    }

    private Mono<Void> transform(Frontiers first, SourceFrontier log) {
        Draft draft = new Draft(log.applied().sequence());
        Tables tables = new Tables(log.applied(), draft, meters);
        Roster roster = new Roster(store, sourceId, tables, draft, workers, background, plugins);
        AtomicReference<Cursor> cursor = new AtomicReference<>(log.applied());
        // With a backlog, only a commit shows that whatever stopped the last owner is over.
        boolean caughtUp = log.loggedSequence() == log.applied().sequence();
        return roster.restore(first)
                .then(caughtUp ? recovery.progressed() : Mono.empty())
                .thenMany(wakeUps())
                .concatMap(
                        frontiers -> roster.align(frontiers)
                                .doOnNext(proceed -> meters.follow(frontiers.catalogTime(), roster.subsources()))
                                .filter(proceed -> proceed)
                                .flatMapMany(proceed -> round(tables, draft, roster, frontiers)),
                        0)
                // One step is computed while the one before it is written.
                .concatMap(step -> commit(step, cursor), 1)
                .then();
    }

    /** The latest frontiers, whenever the log grows or a job ends. Those that come during a round make one more round. */
    private Flux<Frontiers> wakeUps() {
        return Flux.combineLatest(
                        store.timeline().updatesTo(this::loggedSequence),
                        background.ends(),
                        (frontiers, ended) -> frontiers)
                .onBackpressureLatest();
    }

    private long loggedSequence(Frontiers frontiers) {
        return frontiers.source(sourceId).map(SourceFrontier::loggedSequence).orElse(0L);
    }

    private Flux<Step> round(Tables tables, Draft draft, Roster roster, Frontiers frontiers) {
        long logged = loggedSequence(frontiers);
        return store.log()
                .read(sourceId, tables.sequence(), logged)
                .concatMap(
                        entry -> workers.call(
                                        () -> tables.apply(entry, logged) ? roster.takeStep() : Optional.<Step>empty())
                                .flatMap(Mono::justOrEmpty),
                        1)
                .concatWith(Mono.defer(() -> {
                    meters.holding(tables.retainedBytes() + draft.retainedBytes());
                    return roster.admit(frontiers);
                }))
                .concatWith(Mono.defer(() -> compact(tables, frontiers.clock())));
    }

    /** The clock ticks when nothing else happens, so this goes on while the source is idle or paused. */
    private Mono<Step> compact(Tables tables, long clock) {
        if (clock - compactedAt < COMPACTION_INTERVAL_MICROS) {
            return Mono.empty();
        }
        compactedAt = clock;
        return workers.run(tables::compact).then(Mono.empty());
    }

    private Mono<Void> commit(Step step, AtomicReference<Cursor> cursor) {
        SourceCommit commit = step.after(sourceId, Objects.requireNonNull(cursor.get()));
        return meters.committing(step, store.collections().commitSource(lease, commit))
                .doOnNext(moved -> {
                    cursor.set(moved);
                    step.stored().tryEmitEmpty();
                })
                .then(recovery.progressed());
    }
}
