package dev.freshet.store.collection;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Handoff;
import dev.freshet.store.format.Compressor;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.OwnCommit;
import dev.freshet.store.timeline.Timeline;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Reads and commits the deltas of mirrors, subsources and views. A collection's deltas are sorted by
 * {@code RowOrder.of(types, key)} of its catalog object.
 *
 * <p>A read must stay below an upper that the caller has seen in the frontiers. A few inline changes take
 * one round trip. It fails with {@code NOT_FOUND} for a dropped collection, {@code NOT_READY} for one that has not started,
 * {@code DAMAGED_DATA} for a batch that is not what was written, and {@code COMPACTED} for a time that has been folded
 * away. That is only ever a time before {@code since}, but not every such time: to refuse those is up to the caller.
 */
public final class CollectionStore {
    private static final int CONCURRENT_WRITES = 2;
    private static final long MOST_SHARING_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final Database database;
    private final Payloads payloads;
    private final Timeline timeline;
    private final RecentCommits recent = new RecentCommits();

    public CollectionStore(Database database, Payloads payloads, Timeline timeline) {
        this.timeline = timeline;
        this.database = database;
        this.payloads = payloads;
    }

    public RecentCommits recent() {
        return recent;
    }

    /** Deltas whose sum is the contents at a time, oldest first. None is empty. Memory follows the rows, not the history. */
    public Mono<List<Delta>> contents(Stored collection, long time) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).contents(time))
                .map(RunningSum::parts);
    }

    /** The sum of the deltas in {@code (after, through]}, in memory that follows that sum. */
    public Mono<Delta> difference(Stored collection, long after, long through) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).difference(after, through));
    }

    /** The errors at a time. The cost follows their number, and not that of the rows. */
    public Mono<Run> errors(Stored collection, long time) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).errors(time));
    }

    /** The deltas in {@code (after, through]}, in order of time. None is empty. */
    public Mono<List<TimedDelta>> changes(Stored collection, long after, long through) {
        return Mono.defer(() -> new BatchReader(database, payloads, collection).changes(after, through));
    }

    /**
     * How far to read the {@link #changes} after a time, to get about so many updates: up to the end of a stored batch, or
     * {@link Long#MAX_VALUE} if there are fewer.
     */
    public Mono<Long> stretch(long collectionId, long after, long updates) {
        // A batch counts for at least 64 updates, which bounds how many are listed.
        return database.row("""
                SELECT coalesce(min(last_time), $4) AS through FROM (
                    SELECT last_time, sum(greatest(update_count, 64)) OVER (ORDER BY last_time) AS total
                    FROM batch WHERE collection_id = $1 AND last_time > $2 ORDER BY last_time LIMIT $3::bigint / 64 + 1) b
                WHERE total >= $3::bigint""", row -> row.number("through"), collectionId, after, updates, Long.MAX_VALUE);
    }

    /**
     * Encodes and stores contents for a collection that has not started, so that the commit which starts it only has to
     * claim them. They get the time just before that commit's, which nobody can read. Unless they are claimed within an
     * hour they are collected, and the commit fails with {@link ConflictException}.
     */
    public Mono<WrittenAhead> writeAhead(long collectionId, Delta contents) {
        return write(collectionId, List.of(new TimedDelta(-1, contents)), Compressor.UNSHARED)
                .flux()
                .collectList()
                .map(batches -> new WrittenAhead(
                        batches, Handoff.mayFit(RecentCommits.retainedBytes(contents)) ? List.of(contents) : null));
    }

    /**
     * As {@link #writeAhead}, but the pieces of a mirror's snapshot become its first batch as they are. They must hold rows
     * and not operations. Each load sorts them again, which costs little if they are stretches of the mirror's order.
     */
    public Mono<WrittenAhead> adopt(Snapshot snapshot) {
        return database.row(
                        """
        SELECT array_agg(blob ORDER BY number) AS blobs, sum(byte_count)::bigint AS byte_count
        FROM snapshot_piece WHERE snapshot_id = $1 HAVING count(*) = $2""",
                        row -> new Payload(null, List.of(row.get("blobs", String[].class)), row.number("byte_count")),
                        snapshot.id(),
                        snapshot.pieceCount())
                .switchIfEmpty(Mono.error(() ->
                        new ConflictException("the snapshot of mirror " + snapshot.mirrorId() + " has been deleted")))
                .map(pieces -> new WrittenAhead(
                        List.of(new NewBatch(
                                snapshot.mirrorId(),
                                -1,
                                -1,
                                snapshot.loadedRows(),
                                0,
                                snapshot.loadedRows(),
                                0,
                                pieces)),
                        null));
    }

    /**
     * Commits transform's work at the next time, trims the change log, and returns the new cursor, which holds that
     * time. Fails with {@link ConflictException} if the cursor is not the expected one or the source has been dropped.
     */
    public Mono<Cursor> commitSource(Lease lease, SourceCommit commit) {
        Compressor compressor = compressorFor(commit.deltas().values());
        boolean plain = commit.starting().isEmpty() && commit.feeds().isEmpty();
        return Flux.fromIterable(commit.deltas().entrySet())
                .filter(entry -> !entry.getValue().isEmpty())
                .flatMap(
                        entry -> write(entry.getKey(), List.of(new TimedDelta(0, entry.getValue())), compressor),
                        CONCURRENT_WRITES)
                .concatWith(Flux.fromIterable(commit.starting().values()).flatMapIterable(WrittenAhead::batches))
                .collectList()
                .flatMap(batches -> database.row(
                        """
                        SELECT * FROM commit_source($1, $2, $3, $4, $5, $6, $7::jsonb, $8::jsonb, $9, $10)""",
                        row -> new OwnCommit.Applied(
                                commit.sourceId(),
                                row.number("clock_before"),
                                new Cursor(commit.sequence(), row.number("reached"), row.number("taken")),
                                batches.stream().map(NewBatch::collectionId).toList()),
                        lease.epoch(),
                        UUID.randomUUID(),
                        commit.sourceId(),
                        commit.expected().time(),
                        commit.sequence(),
                        commit.starting().keySet().toArray(Long[]::new),
                        json(commit.feeds()),
                        NewBatch.json(batches),
                        NewBatch.inlineBytes(batches),
                        !plain || timeline.isShared()))
                .map(applied -> {
                    remember(commit, applied.cursor().time());
                    if (plain) {
                        timeline.show(applied);
                    }
                    return applied.cursor();
                });
    }

    /**
     * Makes a view readable with its whole contents at {@code time}, which becomes its since; its upper is one more.
     * Fails with {@link ConflictException} if it has started or has been dropped.
     *
     * @param time below its inputs' uppers, and not before {@link CollectionFrontier#createdAt()} of the view, which is
     *     the time from which its inputs are held for it
     */
    public Mono<Void> startView(Lease lease, long viewId, long time, Delta contents, long wakeTime) {
        return commitView(lease, viewId, true, time, List.of(new TimedDelta(time, contents)), time + 1, wakeTime);
    }

    /**
     * Appends a view's changes in {@code [lower, upper)}. A commit is needed, even with no deltas, whenever an input
     * changed; otherwise the view advances by itself. Fails with {@link ConflictException} if the stored upper is past
     * {@code lower} or the view has been dropped.
     *
     * @param lower the upper of the owner's previous commit, or the view's upper in frontiers read under this lease
     * @param deltas in order of time. Each is at a time at which an input changed or that is not before the last wake
     *     time, since the view may have been read at any other. Empty ones cost nothing.
     * @param upper at most the least of its inputs' uppers
     * @param wakeTime a time at which it may change though no input does, and so the furthest that it advances by itself;
     *     or {@link Long#MAX_VALUE}
     */
    public Mono<Void> commitView(
            Lease lease, long viewId, long lower, List<TimedDelta> deltas, long upper, long wakeTime) {
        return commitView(lease, viewId, false, lower, List.copyOf(deltas), upper, wakeTime);
    }

    /** Records why a view's owner cannot go on, until the view's next commit. */
    public Mono<Void> failView(Lease lease, long viewId, FreshetException failure) {
        return database.run(
                "SELECT fail_view($1, $2, $3, $4, $5)",
                lease.epoch(),
                viewId,
                failure.code().wireName(),
                failure.detail(),
                failure.hint());
    }

    /** The statistics of every collection, by id. They are counters, so this reads no batch. */
    public Mono<Map<Long, CollectionStatistics>> statistics() {
        return database.rows(
                        "SELECT id, row_count, error_count, update_count, change_count, batch_count, byte_count FROM collection",
                        row -> Map.entry(
                                row.number("id"),
                                new CollectionStatistics(
                                        row.number("row_count"),
                                        row.number("error_count"),
                                        row.number("update_count"),
                                        row.number("change_count"),
                                        row.number("batch_count"),
                                        row.number("byte_count"))))
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private Mono<Void> commitView(
            Lease lease, long viewId, boolean starts, long lower, List<TimedDelta> deltas, long upper, long wakeTime) {
        long next = lower;
        for (TimedDelta timed : deltas) {
            if (timed.time() < next) {
                throw new IllegalArgumentException("a delta at " + timed.time() + " comes after " + (next - 1));
            }
            next = timed.time() + 1;
        }
        if (upper < next) {
            throw new IllegalArgumentException("the upper " + upper + " is below " + next);
        }
        return write(viewId, deltas, Compressor.UNSHARED)
                .flux()
                .collectList()
                .flatMap(batches -> database.run(
                        "SELECT commit_view($1, $2, $3, $4, $5, $6, $7, $8::jsonb, $9, $10)",
                        lease.epoch(),
                        UUID.randomUUID(),
                        viewId,
                        starts,
                        lower,
                        upper,
                        wakeTime,
                        NewBatch.json(batches),
                        NewBatch.inlineBytes(batches),
                        starts || timeline.isShared()))
                .doOnSuccess(stored -> {
                    if (!starts) {
                        recent.changed(viewId, lower - 1, upper - 1, deltas);
                        timeline.show(new OwnCommit.Stepped(viewId, lower, upper, wakeTime, changeTimes(deltas)));
                    }
                });
    }

    private static List<Long> changeTimes(List<TimedDelta> deltas) {
        return deltas.stream()
                .filter(timed -> !timed.delta().isEmpty())
                .map(TimedDelta::time)
                .toList();
    }

    /** Finding the columns that siblings share takes all their rows on the heap, so a large commit goes without. */
    private static Compressor compressorFor(Collection<Delta> deltas) {
        return deltas.stream().mapToLong(RecentCommits::retainedBytes).sum() > MOST_SHARING_BYTES
                ? Compressor.UNSHARED
                : new Compressor(deltas.stream()
                        .flatMap(delta -> delta.rows().batches().stream())
                        .toList());
    }

    private void remember(SourceCommit commit, long time) {
        commit.deltas()
                .forEach((id, delta) ->
                        recent.changed(id, commit.expected().time(), time, List.of(new TimedDelta(time, delta))));
        commit.starting().forEach((id, written) -> {
            List<Delta> ahead = written.contents();
            boolean isLarge =
                    written.batches().stream().anyMatch(batch -> batch.payload().inline() == null);
            // A mirror has no feed, and no reader but its writer.
            if (ahead != null && isLarge && commit.feeds().containsKey(id)) {
                recent.started(
                        id,
                        time,
                        Stream.concat(
                                        ahead.stream(),
                                        Stream.ofNullable(commit.deltas().get(id)))
                                .toList());
            }
        });
    }

    private static String json(Map<Long, Long> feeds) {
        return feeds.entrySet().stream()
                .map(feed -> "\"" + feed.getKey() + "\":" + feed.getValue())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private Mono<NewBatch> write(long collectionId, List<TimedDelta> deltas, Compressor compressor) {
        long bytes = deltas.stream()
                .mapToLong(timed -> RecentCommits.retainedBytes(timed.delta()))
                .sum();
        return database.computeOn(bytes, () -> NewBatch.write(payloads, collectionId, deltas, compressor));
    }
}
