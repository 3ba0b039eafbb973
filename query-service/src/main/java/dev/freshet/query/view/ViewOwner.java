package dev.freshet.query.view;

import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.View;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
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

    /** For a {@link Tenure}. It ends only by failing. */
    Mono<Void> maintain() {
        return updates(frontiers -> frontiers.canStart(view))
                .next()
                .flatMap(this::start)
                .flatMap(this::follow);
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
                || own.upper() <= frontiers.readableThrough(view)
                || frontiers.clock() - tidiedAt >= Replicas.IDLE_MICROS;
    }

    private Mono<Computation> start(Frontiers frontiers) {
        CollectionFrontier own = frontiers.collection(view.id()).orElseThrow();
        long time = own.started() ? own.upper() - 1 : frontiers.readableThrough(view);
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
        long through = frontiers.readableThrough(view);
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
