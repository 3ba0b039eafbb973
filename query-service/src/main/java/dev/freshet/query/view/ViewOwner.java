package dev.freshet.query.view;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.View;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.problem.Failures;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Writes one view's collection, for as long as its lease lasts. */
final class ViewOwner {
    private static final long FAR_BEHIND_MICROS = 5_000_000;
    private static final long PIECE_UPDATES = 500_000;

    private final Store store;
    private final Replicas replicas;
    private final Workers workers;
    private final MemoryBudget memory;
    private final Lease lease;
    private final Maintained maintained;
    private final View view;
    private final ViewMeters meters;

    private record Append(long lower, List<TimedDelta> deltas, long upper, long wakeTime) {}

    /** Where the next append begins. */
    private long upper;

    private volatile long tidiedAt;

    /** The last catalog that was found to have the view as this owner knows it. */
    private volatile long agreedCatalogTime = -1;

    ViewOwner(
            Store store,
            Replicas replicas,
            Workers workers,
            MemoryBudget memory,
            Lease lease,
            Maintained maintained,
            ViewMeters meters) {
        this.store = store;
        this.replicas = replicas;
        this.workers = workers;
        this.memory = memory;
        this.lease = lease;
        this.maintained = maintained;
        this.view = maintained.view();
        this.meters = meters;
    }

    /** Runs until the view is dropped, or has retired and reached its end. If it is cancelled or fails, another owner starts from what the store holds. */
    Mono<Void> run() {
        Mono<Void> maintain = updates(this::canStart)
                .next()
                .flatMap(this::start)
                .flatMap(this::follow)
                .onErrorResume(ViewOwner::isOwnFault, this::report);
        return Mono.when(maintain, store.compactor().run(lease, view.id()))
                .takeUntilOther(store.timeline().updates(this::isOver))
                // A write may be refused before the news of the view's end arrives.
                .onErrorResume(
                        ConflictException.class,
                        refused -> store.timeline()
                                .fresh()
                                .flatMap(now -> isOver(now) ? Mono.empty() : Mono.error(refused)));
    }

    /** Frontiers under other types are left for the next owner, since their rows may hold labels that this one lacks. */
    private Flux<Frontiers> updates(Predicate<Frontiers> wanted) {
        return store.timeline()
                .updates(wanted)
                .concatMap(
                        frontiers -> frontiers.catalogTime() == agreedCatalogTime
                                ? Mono.just(frontiers)
                                : store.catalog()
                                        .at(frontiers.catalogTime())
                                        .filter(maintained::isIn)
                                        .doOnNext(agreed -> {
                                            agreedCatalogTime = frontiers.catalogTime();
                                            meters.follow(agreed.get(View.class, view.id()));
                                        })
                                        .map(agreed -> frontiers),
                        0);
    }

    /** Most commits do not reach a given view, and should not wake its owner. */
    private boolean mayNeedWork(Frontiers frontiers) {
        CollectionFrontier own = frontiers.collections().get(view.id());
        return own == null
                || frontiers.catalogTime() != agreedCatalogTime
                || own.upper() <= readableThrough(frontiers)
                || frontiers.clock() - tidiedAt >= Replicas.IDLE_MICROS;
    }

    private boolean isOver(Frontiers frontiers) {
        return frontiers.collection(view.id()).map(CollectionFrontier::finished).orElse(true);
    }

    /** Whether readers should hear of a failure, in place of waiting for the next owner to meet it too. */
    private static boolean isOwnFault(Throwable failure) {
        if (failure instanceof FreshetException known) {
            return !Set.of(
                            ErrorCode.Category.UNAVAILABLE,
                            ErrorCode.Category.NOT_FOUND,
                            ErrorCode.Category.GONE,
                            ErrorCode.Category.TOO_BUSY)
                    .contains(known.code().category());
        }
        return !(failure instanceof ConflictException
                || failure instanceof LeaseLostException
                || failure instanceof CancellationException);
    }

    private Mono<Void> report(Throwable failure) {
        return store.collections()
                .failView(lease, view.id(), Failures.explain(failure))
                .onErrorComplete()
                .then(Mono.error(failure));
    }

    private boolean canStart(Frontiers frontiers) {
        return frontiers
                .collection(view.id())
                .filter(own -> !own.finished())
                .filter(own -> own.started() || readableThrough(frontiers) >= own.createdAt())
                .isPresent();
    }

    /** The last time before the view's end at which every input is complete. */
    private long readableThrough(Frontiers frontiers) {
        long end = frontiers.collection(view.id()).map(CollectionFrontier::end).orElse(0L);
        long complete = view.inputs().stream()
                .mapToLong(id ->
                        frontiers.collection(id).map(CollectionFrontier::upper).orElse(0L) - 1)
                .min()
                .orElse(frontiers.clock());
        return Math.min(complete, end - 1);
    }

    private Mono<Computation> start(Frontiers frontiers) {
        CollectionFrontier own = frontiers.collection(view.id()).orElseThrow();
        long time = own.started() ? own.upper() - 1 : readableThrough(frontiers);
        upper = time + 1;
        return Computation.prepare(store, replicas, workers, memory.newAccount(), meters, view, frontiers, time)
                .flatMap(computation ->
                        (own.started() ? resume(computation, time) : begin(computation, time)).thenReturn(computation));
    }

    private Mono<Void> begin(Computation computation, long time) {
        return computation
                .start(time)
                .flatMap(answer ->
                        store.collections().startView(lease, view.id(), time, answer, computation.wakeTime()));
    }

    private Mono<Void> resume(Computation computation, long time) {
        Mono<List<Delta>> stored = store.collections().contents(view, time);
        return stored.flatMap(deltas -> computation.resume(deltas, time));
    }

    /** Computes the next append while the one before it is being written. */
    private Mono<Void> follow(Computation computation) {
        return updates(this::mayNeedWork)
                .concatMap(frontiers -> advance(computation, frontiers), 0)
                .concatMap(
                        append -> store.collections()
                                .commitView(
                                        lease,
                                        view.id(),
                                        append.lower(),
                                        append.deltas(),
                                        append.upper(),
                                        append.wakeTime())
                                .doOnSuccess(stored -> meters.committed(append.deltas())),
                        1)
                .then();
    }

    private Mono<Append> advance(Computation computation, Frontiers frontiers) {
        CollectionFrontier own = frontiers.collections().get(view.id());
        long through = readableThrough(frontiers);
        if (own == null || through < upper) {
            return Mono.empty();
        }
        long reached = Math.max(upper, own.upper()) - 1;
        if (through - reached < FAR_BEHIND_MICROS) {
            return advance(computation, frontiers, own, through);
        }
        // A backlog is taken in pieces, since all of a piece is in memory at once. Each commit wakes the next.
        return Flux.fromIterable(view.inputs())
                .concatMap(id -> store.collections().stretch(id, reached, PIECE_UPDATES))
                .reduce(through, Math::min)
                .flatMap(end -> advance(computation, frontiers, own, end));
    }

    private Mono<Append> advance(Computation computation, Frontiers frontiers, CollectionFrontier own, long through) {
        // The store moves a view on by itself until one of its inputs changes, or its wake time comes.
        boolean idle = own.upper() > through;
        if (idle && frontiers.clock() - tidiedAt < Replicas.IDLE_MICROS) {
            return Mono.empty();
        }
        tidiedAt = frontiers.clock();
        return computation.advance(frontiers, through).flatMap(deltas -> {
            // A new owner may plan otherwise, and so have nothing to do at the stored wake time, or it may have got
            // past the failure of the one before. The store must hear of that too.
            boolean held = (!idle || own.failure() != null) && own.upper() >= upper;
            if (deltas.isEmpty() && !held) {
                return idle ? computation.compact(Replicas.IDLE_BUDGET_ROWS).then(Mono.empty()) : Mono.empty();
            }
            Append append = new Append(upper, deltas, through + 1, computation.wakeTime());
            upper = append.upper();
            return Mono.just(append);
        });
    }
}
