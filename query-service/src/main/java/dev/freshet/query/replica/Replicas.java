package dev.freshet.query.replica;

import dev.freshet.columns.type.EnumGrowth;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Relation;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** The replicas of this process. Each is loaded when first asked for, and is then kept current until it is dropped or retired. */
public final class Replicas {
    /** A relation that has not changed for this long is compacted, by {@link #IDLE_BUDGET_ROWS} at each tick. */
    public static final long IDLE_MICROS = 2_000_000;

    public static final long IDLE_BUDGET_ROWS = 250_000;

    /** How long the replica of a retired relation lasts, which spares a run of reads in the past from loading it each time. */
    private static final Duration RETIRED_LIFETIME = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

    private final Store store;
    private final Workers workers;
    private final ConcurrentMap<Typed, Kept> kept = new ConcurrentHashMap<>();

    /** A relation whose enums have grown gets a new replica, and reads that began earlier keep the old one. */
    private record Typed(long id, List<Type> types) {}

    /**
     * A replica, and how its upkeep stands.
     *
     * @param busy whether it is under way: a slow one is passed over and holds up no other
     * @param indexedAt the time of the catalog whose indexes it was last given
     */
    private record Kept(Replica replica, AtomicBoolean busy, AtomicLong indexedAt, long madeAtNanos) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - madeAtNanos);
        }
    }

    public Replicas(Store store, Workers workers) {
        this.store = store;
        this.workers = workers;
    }

    public Replica of(Relation relation) {
        return kept.computeIfAbsent(
                        new Typed(relation.id(), relation.types()),
                        typed -> new Kept(
                                new Replica(relation, store.collections(), workers),
                                new AtomicBoolean(),
                                new AtomicLong(-1),
                                System.nanoTime()))
                .replica();
    }

    /** The size of the present rows of each relation, in memory or spilled, indexes included. */
    public Map<Long, Long> retainedBytesById() {
        Map<Long, Long> bytes = new HashMap<>();
        kept.forEach((typed, entry) -> bytes.merge(typed.id(), entry.replica().retainedBytes(), Long::sum));
        return bytes;
    }

    /** Follows the store for as long as it is subscribed to. */
    public Mono<Void> keepCurrent() {
        return store.timeline()
                .updatesTo(Frontiers::collections)
                .concatMap(frontiers -> store.catalog()
                        .at(frontiers.catalogTime())
                        .onErrorComplete()
                        .flatMapIterable(catalog -> upkeep(catalog, frontiers)))
                .flatMap(work -> work, Integer.MAX_VALUE)
                .then();
    }

    /** At most one piece of work for each replica is under way, which is what bounds them. */
    private List<Mono<Void>> upkeep(Catalog catalog, Frontiers frontiers) {
        List<Mono<Void>> work = new ArrayList<>();
        kept.forEach((typed, entry) -> {
            long id = typed.id();
            List<Type> types =
                    catalog.find(Relation.class, id).map(Relation::types).orElse(typed.types());
            CollectionFrontier frontier = frontiers.collections().get(id);
            if (frontier == null) {
                // An id that this catalog has not reached belongs to a relation that is newer, not to one that is gone.
                if (id < catalog.nextId()) {
                    kept.remove(typed);
                }
            } else if (!types.equals(typed.types())) {
                if (EnumGrowth.covers(types, typed.types())) {
                    kept.remove(typed);
                }
            } else if (frontier.finished() && entry.age().compareTo(RETIRED_LIFETIME) > 0) {
                kept.remove(typed);
            } else if (frontier.started()
                    && needsUpkeep(entry, frontier, frontiers)
                    && entry.busy().compareAndSet(false, true)) {
                work.add(upkeep(entry.replica(), frontier, indexKeys(catalog, id), frontiers.clock())
                        .doOnSuccess(done -> entry.indexedAt().set(frontiers.catalogTime()))
                        .doOnError(failure -> LOG.debug("Cannot bring relation {} up to date", id, failure))
                        // A read that needs the relation meets the same failure, and reports it.
                        .onErrorComplete()
                        .doFinally(signal -> entry.busy().set(false)));
            }
        });
        return work;
    }

    private static boolean needsUpkeep(Kept entry, CollectionFrontier frontier, Frontiers frontiers) {
        return entry.indexedAt().get() != frontiers.catalogTime()
                || !entry.replica().isUpToDate(frontier, isIdle(frontier, frontiers.clock()));
    }

    private static boolean isIdle(CollectionFrontier frontier, long clock) {
        return clock - frontier.lastChange() > IDLE_MICROS;
    }

    private static Mono<Void> upkeep(
            Replica replica, CollectionFrontier frontier, List<List<Integer>> indexKeys, long clock) {
        boolean idle = isIdle(frontier, clock);
        return replica.reach(frontier)
                .then(Mono.defer(() -> replica.keepIndexes(indexKeys)))
                .then(Mono.defer(() -> idle ? replica.compact(IDLE_BUDGET_ROWS) : Mono.empty()));
    }

    public static List<List<Integer>> indexKeys(Catalog catalog, long relationId) {
        return catalog.dependents(Index.class, relationId).stream()
                .map(Index::key)
                .toList();
    }
}
