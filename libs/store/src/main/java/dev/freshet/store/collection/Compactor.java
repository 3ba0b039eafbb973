package dev.freshet.store.collection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.View;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.collection.CompactionTurns.Outcome;
import dev.freshet.store.collection.CompactionTurns.Turn;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.format.Compressor;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.timeline.Beat;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Keeps a collection's size in the store near that of its rows and the history it must keep. It joins small batches,
 * and folds the times up to {@code since} into one delta, at the time of the last of them. Where much history is kept, it
 * stores a checkpoint beside it. None of these changes an answer at or after {@code since}, and each lands in one
 * statement, so a crash leaves the old batches or the new one.
 */
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final long SETTLED_MICROS = 1_000_000;

    private final Database database;
    private final Payloads payloads;
    private final Timeline timeline;
    private final CatalogStore catalog;
    private final Pacer pacer = new Pacer();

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
        CompactionTurns turns = new CompactionTurns();
        return Mono.defer(() -> Beat.next(turns.interval()))
                .then(timeline.recent())
                .filter(turns::begin)
                .flatMap(frontiers -> pass(lease, ownerId, frontiers, turns))
                .onErrorResume(Compactor::survive)
                .repeat()
                .then();
    }

    /** For each collection that has any, by id, the stored updates that no read needs apart and that are not folded yet. */
    public Mono<Map<Long, Long>> debts() {
        return database.rows("""
                SELECT c.id, b.updates FROM collection c, LATERAL (
                    SELECT sum(update_count)::bigint AS updates FROM batch
                    WHERE collection_id = c.id AND last_time > c.exact_from AND last_time <= c.since) b
                WHERE b.updates > 0""", row -> Map.entry(row.number("id"), row.number("updates")))
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** One turn of a started collection, leaving alone the batches after {@code settled}. */
    Mono<Outcome> compact(Lease lease, Stored collection, long settled, boolean idle) {
        Mono<CompactionPlan.State> state = database.row(
                """
                SELECT exact_from, least(since, read_from(id)) AS since, compacted_to,
                       coalesce(k.last_time, 0) AS checkpoint_time, coalesce(k.update_count, 0) AS checkpoint_updates,
                       ARRAY(SELECT view_upper FROM collection WHERE $1 = ANY (inputs) AND view_upper IS NOT NULL) AS barriers
                FROM collection LEFT JOIN checkpoint k ON k.collection_id = id WHERE id = $1""",
                row -> new CompactionPlan.State(
                        row.number("exact_from"),
                        row.number("since"),
                        row.number("compacted_to"),
                        row.number("checkpoint_time"),
                        row.number("checkpoint_updates"),
                        List.of(row.get("barriers", Long[].class))),
                collection.id());
        Mono<List<CompactionPlan.Summary>> batches = database.rows(
                """
                SELECT id, first_time, last_time, row_count, update_count, byte_count
                FROM batch WHERE collection_id = $1 ORDER BY last_time""",
                row -> new CompactionPlan.Summary(
                        row.number("id"),
                        row.number("first_time"),
                        row.number("last_time"),
                        row.number("row_count"),
                        row.number("update_count"),
                        row.number("byte_count")),
                collection.id());
        return state.zipWhen(known -> batches, (known, listed) -> {
                    List<Mono<Void>> work = new ArrayList<>();
                    CompactionPlan.of(listed, known, settled, idle)
                            .forEach(rewrite -> work.add(rewrite(lease, collection, rewrite)));
                    // A mirror keeps no history, so it is about to be folded anyway.
                    if (!(collection instanceof Mirror)) {
                        CompactionPlan.checkpoint(listed, known, settled, idle)
                                .ifPresent(time -> work.add(checkpoint(lease, collection, time)));
                    }
                    return Flux.fromIterable(work)
                            .concatMap(piece -> pacer.run(piece).onErrorComplete(ConflictException.class))
                            .then(Mono.just(new Outcome(
                                    idle && work.isEmpty() && CompactionPlan.isFinal(listed, known), listed.size())));
                })
                .flatMap(pass -> pass);
    }

    /** Stores the contents at a time that the collection has completed. */
    Mono<Void> checkpoint(Lease lease, Stored collection, long time) {
        return writeSum(collection, time)
                .flatMap(batches -> database.run(
                        "SELECT put_checkpoint($1, $2, $3, $4::jsonb, $5)",
                        lease.epoch(),
                        collection.id(),
                        time,
                        NewBatch.json(batches),
                        NewBatch.inlineBytes(batches)));
    }

    Mono<Void> rewrite(Lease lease, Stored collection, CompactionPlan.Rewrite rewrite) {
        return (rewrite.folds() ? writeSum(collection, rewrite.through()) : writeJoined(collection, rewrite))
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

    /** One batch, or none if the sum is empty. */
    private Mono<List<NewBatch>> writeSum(Stored collection, long time) {
        return new BatchReader(database, payloads, collection)
                .contents(time)
                .flatMapMany(sum -> NewBatch.write(
                        payloads, collection.id(), List.of(new TimedDelta(time, sum.total())), Compressor.UNSHARED))
                .collectList();
    }

    private Mono<List<NewBatch>> writeJoined(Stored collection, CompactionPlan.Rewrite rewrite) {
        long firstTime = rewrite.batches().get(0).firstTime();
        return new BatchReader(database, payloads, collection)
                .parts(firstTime - 1, rewrite.through())
                // With none, the batches are gone already, and the rewrite will be refused.
                .filter(parts -> !parts.isEmpty())
                .flatMapMany(parts -> NewBatch.join(payloads, collection.id(), firstTime, rewrite.through(), parts))
                .collectList();
    }

    private Mono<Void> pass(Lease lease, long ownerId, Frontiers frontiers, CompactionTurns turns) {
        return catalog.at(frontiers.catalogTime())
                .flatMapIterable(current -> current.all(Stored.class))
                .filter(collection -> collection instanceof View
                        ? collection.id() == ownerId
                        : collection.dependencies().contains(ownerId))
                .concatMap(collection -> visit(lease, collection, frontiers, turns))
                .then();
    }

    private Mono<Void> visit(Lease lease, Stored collection, Frontiers frontiers, CompactionTurns turns) {
        long id = collection.id();
        CollectionFrontier frontier = frontiers.collection(id).orElseThrow();
        Turn turn = turns.turn(id, frontier, frontiers.clock());
        return (turn == Turn.IF_GATHERED ? hasGathered(id, turns.seenThrough(id)) : Mono.just(turn != Turn.NONE))
                .filter(due -> due)
                .flatMap(due -> compact(lease, collection, frontiers.clock() - SETTLED_MICROS, turn == Turn.IDLE))
                .doOnNext(outcome -> turns.taken(turn, id, frontier, frontiers.clock(), outcome))
                .then()
                .onErrorResume(Compactor::survive);
    }

    /** Whether the batches after a time are many, or enough for a full join. */
    private Mono<Boolean> hasGathered(long collectionId, long after) {
        return database.row(
                """
                SELECT count(*) >= $3 OR coalesce(sum(update_count), 0) >= $4 AS enough
                FROM (SELECT update_count FROM batch WHERE collection_id = $1 AND last_time > $2 LIMIT $3) b""",
                row -> row.get("enough", Boolean.class),
                collectionId,
                after,
                CompactionTurns.MOST_GATHERED_BATCHES,
                CompactionPlan.MAX_JOINED_UPDATES);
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
