package dev.freshet.store.collection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.View;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.format.Compressor;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Keeps a collection's size in the store near that of its rows and the history it must keep. It joins small batches,
 * and folds the times up to {@code since} into one delta, at the time of the last of them. Neither changes an answer at
 * or after {@code since}, and each rewrite is one statement, so a crash leaves the old batches or the new one.
 */
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final Duration PASS_INTERVAL = Duration.ofSeconds(2);
    private static final long SETTLED_MICROS = 1_000_000;
    private static final long IDLE_MICROS = 10_000_000;

    /** A collection that has stopped changing is looked at in every so many passes, as its since moves on. */
    private static final int IDLE_PASSES = 5;

    private record State(long exactFrom, long since, List<Long> barriers) {}

    private final Database database;
    private final Payloads payloads;
    private final Timeline timeline;
    private final CatalogStore catalog;

    public Compactor(Database database, Payloads payloads, Timeline timeline, CatalogStore catalog) {
        this.database = database;
        this.payloads = payloads;
        this.timeline = timeline;
        this.catalog = catalog;
    }

    /**
     * Compacts, until cancelled, what the holder of a lease writes: a view, or all the mirrors and subsources that a
     * source has from time to time. It fails only with {@link LeaseLostException}; other failures are logged, and the
     * work is tried again.
     *
     * @param ownerId the id of the view or the source
     */
    public Mono<Void> run(Lease lease, long ownerId) {
        AtomicLong passes = new AtomicLong();
        return Mono.delay(PASS_INTERVAL)
                .flatMap(tick -> pass(lease, ownerId, passes.getAndIncrement() % IDLE_PASSES == 0))
                .repeat()
                .then();
    }

    /** One pass over a started collection, leaving alone the batches after {@code settled}. */
    Mono<Void> compact(Lease lease, Stored collection, long settled, boolean idle) {
        Mono<State> state = database.row(
                """
                SELECT exact_from, least(since, read_from(id)) AS since,
                       ARRAY(SELECT view_upper FROM collection WHERE $1 = ANY (inputs) AND view_upper IS NOT NULL) AS barriers
                FROM collection WHERE id = $1""",
                row -> new State(
                        row.number("exact_from"), row.number("since"), List.of(row.get("barriers", Long[].class))),
                collection.id());
        Mono<List<CompactionPlan.Summary>> batches = database.rows(
                """
                SELECT id, first_time, last_time, update_count, byte_count
                FROM batch WHERE collection_id = $1 ORDER BY last_time""",
                row -> new CompactionPlan.Summary(
                        row.number("id"),
                        row.number("first_time"),
                        row.number("last_time"),
                        row.number("update_count"),
                        row.number("byte_count")),
                collection.id());
        return state.zipWhen(
                        known -> batches,
                        (known, listed) -> CompactionPlan.of(
                                listed, known.exactFrom(), known.since(), settled, idle, known.barriers()))
                .flatMapIterable(rewrites -> rewrites)
                .concatMap(rewrite -> rewrite(lease, collection, rewrite).onErrorComplete(ConflictException.class))
                .then();
    }

    Mono<Void> rewrite(Lease lease, Stored collection, CompactionPlan.Rewrite rewrite) {
        BatchReader reader = new BatchReader(database, payloads, collection);
        Mono<List<TimedDelta>> deltas = rewrite.folds()
                ? reader.contents(rewrite.through())
                        .map(parts -> List.of(new TimedDelta(rewrite.through(), Delta.merge(reader.order(), parts))))
                : reader.changes(rewrite.batches().get(0).firstTime() - 1, rewrite.through());
        return deltas.flatMapMany(read -> NewBatch.write(payloads, collection.id(), read, Compressor.UNSHARED))
                .collectList()
                .flatMap(batches -> database.run(
                        "SELECT replace_batches($1, $2, $3, $4, $5, $6, $7::jsonb, $8)",
                        lease.epoch(),
                        collection.id(),
                        rewrite.from(),
                        rewrite.through(),
                        rewrite.batches().stream()
                                .map(CompactionPlan.Summary::id)
                                .toArray(Long[]::new),
                        rewrite.folds(),
                        NewBatch.json(batches),
                        NewBatch.inlineBytes(batches)));
    }

    private Mono<Void> pass(Lease lease, long ownerId, boolean includeIdle) {
        return timeline.fresh()
                .flatMapMany(frontiers -> catalog.at(frontiers.catalogTime())
                        .flatMapIterable(current -> current.all(Stored.class))
                        .filter(collection -> collection instanceof View
                                ? collection.id() == ownerId
                                : collection.dependencies().contains(ownerId))
                        .concatMap(collection -> visit(lease, collection, frontiers, includeIdle)))
                .then()
                .onErrorResume(Compactor::survive);
    }

    private Mono<Void> visit(Lease lease, Stored collection, Frontiers frontiers, boolean includeIdle) {
        CollectionFrontier frontier = frontiers.collection(collection.id()).orElseThrow();
        boolean idle = frontier.lastChange() <= frontiers.clock() - IDLE_MICROS;
        if (!frontier.started() || (idle && !includeIdle)) {
            return Mono.empty();
        }
        // Until since has passed the last change, more history is about to become foldable.
        return compact(
                        lease,
                        collection,
                        frontiers.clock() - SETTLED_MICROS,
                        idle && frontier.since() >= frontier.lastChange())
                .onErrorResume(Compactor::survive);
    }

    private static Mono<Void> survive(Throwable failure) {
        if (failure instanceof LeaseLostException) {
            return Mono.error(failure);
        }
        if (failure instanceof FreshetException known && known.code().category() != ErrorCode.Category.INTERNAL) {
            LOG.debug("Compaction is put off: {}", known.detail());
        } else {
            LOG.warn("Compaction failed", failure);
        }
        return Mono.empty();
    }
}
