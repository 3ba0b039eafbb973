package dev.freshet.store.source;

import dev.freshet.columns.vector.Batch;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.database.Handoff;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.SourceFrontier;
import dev.freshet.store.timeline.Timeline;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The sources' change logs. Their two ends are in the frontiers, as {@link SourceFrontier}s. */
public final class ChangeLog {
    private static final long PAGE_BYTES = 8 << 20;

    /** A page is the next entry, and as many more as fit. It is empty past the last boundary. */
    private static final String PAGE = """
            SELECT sequence, upstream_position, upstream_time, data
            FROM (SELECT *, sum(plain_bytes) OVER (ORDER BY sequence) - plain_bytes AS bytes_before
                  FROM log_entry
                  WHERE source_id = $1 AND sequence > $2
                    AND sequence <= least($3, $2 + 512, (SELECT logged_sequence FROM log WHERE source_id = $1))) e
            WHERE bytes_before < $4 ORDER BY sequence""";

    private static final String LAST_BOUNDARY = """
            SELECT logged_sequence, logged_position, upstream_time, resume_state, '' AS resume_history
            FROM log WHERE source_id = $1""";

    private record Encoded(long sequence, @Nullable Boundary boundary, byte[] frame) {}

    private record Place(long sourceId, long sequence) {}

    private final Database database;
    private final Timeline timeline;

    /** Only entries that end on a boundary, since a later writer may put others in the place of pieces. */
    private final Handoff<Place, LogEntry> written = new Handoff<>(
            Duration.ofSeconds(5),
            entry -> entry.operations().values().stream()
                    .mapToLong(Batch::retainedBytes)
                    .sum());

    public ChangeLog(Database database, Timeline timeline) {
        this.timeline = timeline;
        this.database = database;
    }

    /**
     * Becomes a log's writer: refuses all earlier writers, and discards any pieces after the last boundary. Fails with
     * {@link ConflictException} if the source has been dropped.
     */
    public Mono<LogWriter> open(Lease lease, long sourceId) {
        return Mono.fromSupplier(UUID::randomUUID)
                .doOnNext(token -> written.discard(place -> place.sourceId() == sourceId))
                .flatMap(token -> database.row(
                        "SELECT * FROM open_log($1, $2, $3)",
                        row -> new LogWriter(
                                database,
                                timeline,
                                lease,
                                sourceId,
                                token,
                                resume(row),
                                entry -> written.offer(new Place(sourceId, entry.sequence()), entry)),
                        lease.epoch(),
                        sourceId,
                        token))
                // An earlier writer may have marked mirrors.
                .as(timeline::ordering);
    }

    /** The last boundary of a log, if it has had one, without its history. */
    public Mono<LogWriter.Resume> resume(long sourceId) {
        return database.row(LAST_BOUNDARY, row -> Optional.ofNullable(resume(row)), sourceId)
                .flatMap(Mono::justOrEmpty);
    }

    /** The history that was stored with the last boundary of a log. */
    public Mono<String> history(long sourceId) {
        return database.row(
                "SELECT resume_history FROM log WHERE source_id = $1", row -> row.text("resume_history"), sourceId);
    }

    /**
     * The entries in {@code (after, through]}, fetched a few megabytes at a time as they are asked for. Fails with
     * {@link ConflictException} if one is gone, or is not yet behind a boundary.
     *
     * @param through at most a {@link SourceFrontier#loggedSequence()} that the caller has seen
     */
    public Flux<LogEntry> read(long sourceId, long after, long through) {
        return Flux.defer(() -> {
            AtomicLong fetched = new AtomicLong(after);
            return Mono.defer(() -> page(sourceId, fetched, through))
                    .repeat(() -> fetched.get() < through)
                    .concatMapIterable(entries -> entries, 1);
        });
    }

    /** Deletes the entries of dropped sources. */
    public Mono<Void> collectGarbage() {
        return database.run("""
                DELETE FROM log_entry
                WHERE source_id IN (SELECT id FROM catalog_record WHERE kind = 'source' EXCEPT SELECT source_id FROM log)""");
    }

    private Mono<List<LogEntry>> page(long sourceId, AtomicLong fetched, long through) {
        if (fetched.get() >= through) {
            return Mono.empty();
        }
        LogEntry atHand = written.take(new Place(sourceId, fetched.get() + 1));
        if (atHand != null) {
            fetched.incrementAndGet();
            return Mono.just(List.of(atHand));
        }
        return database.rows(PAGE, ChangeLog::encoded, sourceId, fetched.get(), through, PAGE_BYTES)
                .map(page -> {
                    long first = fetched.get() + 1;
                    if (page.isEmpty() || page.get(page.size() - 1).sequence() != first + page.size() - 1) {
                        throw new ConflictException("the log of source " + sourceId + " lacks entries from " + first);
                    }
                    fetched.addAndGet(page.size());
                    page.forEach(entry -> written.take(new Place(sourceId, entry.sequence())));
                    return page.stream().map(entry -> decode(sourceId, entry)).toList();
                });
    }

    private static LogEntry decode(long sourceId, Encoded entry) {
        Map<Long, Batch> operations = new HashMap<>();
        Supplier<String> name = () -> "entry " + entry.sequence() + " of the change log of source " + sourceId;
        for (Section section : Frame.decode(entry.frame(), name)) {
            operations.put(section.tag(), section.batches().get(0));
        }
        return new LogEntry(entry.sequence(), operations, entry.boundary());
    }

    private static Encoded encoded(Fields row) {
        Long position = row.optional("upstream_position", Long.class);
        return new Encoded(
                row.number("sequence"),
                position == null ? null : new Boundary(position, row.number("upstream_time")),
                row.get("data", byte[].class));
    }

    private static LogWriter.@Nullable Resume resume(Fields row) {
        long sequence = row.number("logged_sequence");
        if (sequence == 0) {
            return null;
        }
        Boundary boundary = new Boundary(row.number("logged_position"), row.number("upstream_time"));
        return new LogWriter.Resume(sequence, boundary, row.text("resume_state"), row.text("resume_history"));
    }
}
