package dev.freshet.query.replica;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Skipping;
import dev.freshet.service.work.Workers;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.timeline.CollectionFrontier;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * This process's copy of one relation. It moves forward when asked for a time that it has not reached. Reads take its
 * immutable window and no lock; changes to it take turns.
 */
public final class Replica {
    private final Relation relation;
    private final RowOrder order;
    private final CollectionStore collections;
    private final Workers workers;
    private final Turns turns = new Turns();
    private final ConcurrentMap<List<Integer>, Turns> indexBuilds = new ConcurrentHashMap<>();
    private @Nullable Arrangements arrangements;
    private volatile @Nullable Window window;
    private volatile boolean tidy;

    /** The last frontier that the window was found to have reached, which may say that nothing changed for longer. */
    private volatile @Nullable CollectionFrontier lastReached;

    Replica(Relation relation, CollectionStore collections, Workers workers) {
        this.relation = relation;
        this.order = RowOrder.of(relation.types(), relation.key());
        this.collections = collections;
        this.workers = workers;
    }

    /**
     * The relation at a time that {@code frontier} shows to be readable.
     *
     * @param keys the orders that the caller needs; it may get others too
     */
    public Mono<Contents> at(CollectionFrontier frontier, long time, Collection<List<Integer>> keys) {
        Window held = window;
        if (held != null && held.through() >= Math.min(time, frontier.lastChange())) {
            Optional<Contents> ready = find(held, time, keys);
            if (ready.isPresent()) {
                return Mono.just(ready.get());
            }
        }
        return reach(frontier)
                .thenMany(Flux.fromIterable(keys).concatMap(this::arrange))
                .then(Mono.defer(() -> {
                    Window reached = loaded();
                    if (!reached.newest().contents().keys().containsAll(keys)) {
                        // Upkeep that had not yet heard of the index dropped it again.
                        return at(frontier, time, keys);
                    }
                    return find(reached, time, keys).map(Mono::just).orElseGet(() -> rewind(reached, time));
                }));
    }

    /** A window with every change below the frontier's upper. */
    Mono<Window> reach(CollectionFrontier frontier) {
        return turns.until(() -> window != null && loaded().through() >= frontier.lastChange(), () -> advance(frontier))
                .then(Mono.fromSupplier(() -> {
                    lastReached = frontier;
                    return loaded();
                }));
    }

    /** Whether upkeep has nothing to do but for the indexes. If so, the frontier counts as reached. */
    boolean isUpToDate(CollectionFrontier frontier, boolean idle) {
        Window held = window;
        if (held == null || held.through() < frontier.lastChange() || (idle && !tidy)) {
            return false;
        }
        lastReached = frontier;
        return true;
    }

    /** The changes in {@code (after, through]}: from memory if a window that has reached them has them all. */
    Mono<List<TimedDelta>> changes(Window reached, long after, long through) {
        if (!reached.reachesBackTo(after)) {
            return storedChanges(after, through);
        }
        return Mono.just(reached.between(after, through).stream()
                .map(version -> new TimedDelta(version.time(), version.change()))
                .toList());
    }

    /** Has the rows in the order of each of {@code keys}, in its own order, and in no other. */
    Mono<Void> keepIndexes(Collection<List<Integer>> keys) {
        if (window == null) {
            return Mono.empty();
        }
        BooleanSupplier noneToDrop = () -> loaded().newest().contents().keys().stream()
                .allMatch(key -> key.equals(order.key()) || keys.contains(key));
        return turns.until(noneToDrop, () -> workers.run(() -> rearrange(held -> held.retain(keys))))
                .thenMany(Flux.fromIterable(keys).concatMap(this::arrange))
                .then();
    }

    /** Spends a little idle time on letting go of old versions and of rows that cancel. */
    Mono<Void> compact(long budgetRows) {
        if (tidy || window == null) {
            return Mono.empty();
        }
        return turns.take(() -> workers.run(() -> {
            Arrangements held = writable();
            tidy = !held.compact(budgetRows);
            window = Window.of(loaded().newest().time(), held.contents(), loaded().through());
        }));
    }

    long retainedBytes() {
        Window held = window;
        return held == null
                ? 0
                : held.newest().contents().arrangements().stream()
                        .mapToLong(Trace::retainedBytes)
                        .sum();
    }

    private static Optional<Contents> find(Window held, long time, Collection<List<Integer>> keys) {
        return held.at(time)
                .filter(contents -> keys.isEmpty() || contents.keys().containsAll(keys));
    }

    private Window loaded() {
        return Objects.requireNonNull(window);
    }

    private Arrangements writable() {
        if (arrangements == null) {
            arrangements = new Arrangements(loaded().newest().contents());
        }
        return arrangements;
    }

    private Mono<Void> advance(CollectionFrontier frontier) {
        Window held = window;
        if (held == null) {
            return load(frontier);
        }
        long through = frontier.upper() - 1;
        CollectionFrontier known = lastReached;
        long after = Math.max(held.through(), known == null ? 0 : known.upper() - 1);
        return collections
                .recent()
                .take(relation.id(), order, after, frontier.lastChange(), through)
                .map(Mono::just)
                .orElseGet(() -> collections.changes(relation, held.through(), through))
                .flatMap(changes -> workers.run(() -> apply(skipping(changes), through)))
                // It fell so far behind that the changes which it missed have been folded together.
                .onErrorResume(Replica::isCompacted, failure -> load(frontier));
    }

    private Mono<List<TimedDelta>> storedChanges(long after, long through) {
        return collections.changes(relation, after, through).map(this::skipping);
    }

    private List<TimedDelta> skipping(List<TimedDelta> changes) {
        return changes.stream()
                .map(timed -> new TimedDelta(timed.time(), Skipping.apply(relation, timed.delta())))
                .toList();
    }

    private void apply(List<TimedDelta> changes, long through) {
        Arrangements held = writable();
        Window next = loaded().plus(List.of(), through);
        // Should this fail half-way, the next attempt starts from the published window and applies nothing twice.
        arrangements = null;
        for (TimedDelta change : changes) {
            next = next.plus(List.of(held.apply(change)), through);
        }
        arrangements = held;
        tidy = false;
        window = next;
    }

    private Mono<Void> load(CollectionFrontier frontier) {
        long through = frontier.upper() - 1;
        return collections
                .recent()
                .take(relation.id(), order, 0, frontier.lastChange(), through)
                .map(changes ->
                        Mono.just(changes.stream().map(TimedDelta::delta).toList()))
                .orElseGet(() -> collections.contents(relation, through))
                .flatMap(deltas -> workers.run(() -> {
                    Arrangements loaded = Arrangements.of(
                            order,
                            deltas.stream()
                                    .map(delta -> Skipping.apply(relation, delta))
                                    .toList());
                    arrangements = loaded;
                    tidy = false;
                    window = Window.of(frontier.lastChange(), loaded.contents(), through);
                }));
    }

    /** The past is the present, less what has changed since. */
    private Mono<Contents> rewind(Window reached, long time) {
        Contents present = reached.newest().contents();
        return difference(reached, time)
                .flatMap(later -> workers.call(() -> {
                    Delta undo = later.negate();
                    return new Contents(
                            present.arrangements().stream()
                                    .map(trace -> trace.plus(undo.rows().sortedBy(trace.order())))
                                    .toList(),
                            Run.merge(Delta.ERROR_ORDER, List.of(present.errors(), undo.errors())));
                }));
    }

    private Mono<Void> arrange(List<Integer> key) {
        return indexBuilds
                .computeIfAbsent(key, absent -> new Turns())
                .until(() -> isArrangedBy(key), () -> buildIndex(key));
    }

    private boolean isArrangedBy(List<Integer> key) {
        return loaded().newest().contents().keys().contains(key);
    }

    /** Sorts out of turn, so that the relation goes on changing, and takes a turn only to catch up. */
    private Mono<Void> buildIndex(List<Integer> key) {
        Window start = loaded();
        RowOrder indexOrder = RowOrder.of(relation.types(), key);
        return workers.call(() -> {
                    RunBuilder sorted = new RunBuilder(indexOrder);
                    start.newest().contents().arrangements().get(0).scan().forEachRemaining(sorted::add);
                    return Trace.of(sorted.build());
                })
                .flatMap(index -> turns.until(
                        () -> isArrangedBy(key),
                        () -> difference(loaded(), start.through())
                                .flatMap(missed -> workers.run(() -> rearrange(held ->
                                        held.add(index.plus(missed.rows().sortedBy(indexOrder))))))));
    }

    private void rearrange(Consumer<Arrangements> change) {
        Arrangements held = writable();
        change.accept(held);
        tidy = false;
        window = loaded().withNewest(held.contents());
    }

    /** The sum of the changes after a time that a window has reached. */
    private Mono<Delta> difference(Window reached, long after) {
        return reached.reachesBackTo(after)
                ? workers.call(() -> Delta.merge(
                        order,
                        reached.between(after, reached.through()).stream()
                                .map(Version::change)
                                .toList()))
                : collections.difference(relation, after, reached.through()).map(sum -> Skipping.apply(relation, sum));
    }

    private static boolean isCompacted(Throwable failure) {
        return failure instanceof FreshetException known && known.code() == ErrorCode.COMPACTED;
    }
}
