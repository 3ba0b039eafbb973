package dev.freshet.store.catalog;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Reads the catalog at any time, and commits changes to it. */
public final class CatalogStore {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);

    private record Line(long time, long nextId, long id, long phaseFrom, String kind, String definition, Phase phase) {}

    record Resync(
            long id, String code, String detail, @Nullable String hint) {
        static Resync of(long sourceId, FreshetException reason) {
            return new Resync(sourceId, reason.code().wireName(), reason.detail(), reason.hint());
        }
    }

    private final Database database;
    private final Timeline timeline;
    private final AtomicReference<Catalog> newest = new AtomicReference<>(Catalog.EMPTY);

    public CatalogStore(Database database, Timeline timeline) {
        this.database = database;
        this.timeline = timeline;
    }

    /** The catalog with every transaction that committed before this is subscribed to. */
    public Mono<Catalog> current() {
        return database.row("SELECT catalog_time FROM clock", row -> row.number("catalog_time"))
                .flatMap(this::at);
    }

    /** The current catalog, then each later one; a slow subscriber skips to the latest. It never ends or fails. */
    public Flux<Catalog> updates() {
        return timeline.updatesTo(Frontiers::catalogTime)
                .map(Frontiers::catalogTime)
                .distinctUntilChanged()
                .onBackpressureLatest()
                .concatMap(time -> at(time).retryWhen(Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(200))
                        .maxBackoff(Duration.ofSeconds(5))
                        .doBeforeRetry(retry -> LOG.warn(
                                "Cannot read the catalog: {}", retry.failure().getMessage()))))
                .onBackpressureLatest();
    }

    /**
     * The catalog as it was at a time that the clock has reached. Given the latest {@link Frontiers#catalogTime()}, it
     * usually answers from memory, on the caller's thread. Long before every relation's since, it may be empty.
     */
    public Mono<Catalog> at(long time) {
        return Mono.defer(() -> {
            Catalog known = newest();
            return known.time() == time ? Mono.just(known) : load(time).doOnNext(this::remember);
        });
    }

    /** As {@link #at}, for a time that a user gives. It fails with {@code COMPACTED} if that catalog has been forgotten. */
    public Mono<Catalog> asOf(long time) {
        return at(time).delayUntil(found -> found == Catalog.EMPTY ? requireRemembered(time) : Mono.empty());
    }

    /** The time of the first catalog transaction after a time. It is empty if there has been none. */
    public Mono<Long> nextChange(long after) {
        return database.rows(
                        "SELECT time FROM catalog_transaction WHERE time > $1 ORDER BY time LIMIT 1",
                        row -> row.number("time"),
                        after)
                .flatMapIterable(times -> times)
                .next();
    }

    /**
     * Commits the difference between two catalogs at the next time, and returns the result. It creates a collection for
     * each new {@link Stored} object and a log for each new {@link Source}, deletes those of dropped objects, and
     * retires dropped sources. Fails with {@link ConflictException} if {@code base} is no longer current.
     *
     * @param statements for the command log, with no secret in them
     */
    public Mono<Catalog> commit(Catalog base, Catalog draft, List<String> statements, String who) {
        return commit(base, draft, statements, who, Effects.NONE);
    }

    /** Commits likewise, with more that takes effect at the same time. */
    public Mono<Catalog> commit(Catalog base, Catalog draft, List<String> statements, String who, Effects effects) {
        return database.compute(() -> new Difference(base, draft))
                .flatMap(difference -> database.row(
                                "SELECT commit_catalog($1, $2, $3, $4, $5::jsonb, $6::jsonb, $7, $8::jsonb, $9::jsonb, $10::jsonb, $11::jsonb) AS time",
                                row -> row.number("time"),
                                UUID.randomUUID(),
                                base.time(),
                                draft.nextId(),
                                who,
                                Records.json(statements.stream()
                                        .map(statement -> statement.replace('\0', '\uFFFD'))
                                        .toList()),
                                difference.writtenJson(),
                                difference.droppedIds(),
                                difference.retiredJson(),
                                Records.json(effects.resyncs().entrySet().stream()
                                        .map(resync -> Resync.of(resync.getKey(), resync.getValue()))
                                        .toList()),
                                Records.json(effects.held()),
                                Records.json(effects.compacted()))
                        .map(difference::committedAt))
                .doOnNext(this::remember)
                .as(timeline::ordering);
    }

    /** The history of every name, up to the catalog of some frontiers. */
    public Mono<NameHistory> names(Frontiers frontiers) {
        record Recorded(long id, String kind, String definition, long from, long to) {}
        return database.rows(
                        """
                SELECT id, kind, definition, valid_from, CASE WHEN valid_to <= $1 THEN valid_to ELSE $2 END AS valid_to
                FROM catalog_record
                WHERE phase = 'live' AND kind IN ('subsource', 'view', 'alias') AND valid_from <= $1
                    AND (valid_to IS NULL OR valid_to > (SELECT catalog_from FROM clock))
                ORDER BY valid_from""",
                        row -> new Recorded(
                                row.number("id"),
                                row.text("kind"),
                                row.text("definition"),
                                row.number("valid_from"),
                                row.number("valid_to")),
                        frontiers.catalogTime(),
                        Long.MAX_VALUE)
                .map(rows -> rows.stream()
                        .map(row -> new NameHistory.Tenure(
                                Records.read(row.id(), row.kind(), row.definition()), row.from(), row.to()))
                        .toList())
                .map(tenures -> new NameHistory(tenures, frontiers));
    }

    /** Each record of each alias up to a time, oldest first. Those of an alias that exists are never forgotten. */
    public Mono<List<AliasRecord>> aliasRecords(long until) {
        return database.rows(
                """
                SELECT id, definition, valid_from, coalesce(who, '') AS who
                FROM catalog_record LEFT JOIN catalog_transaction ON time = valid_from
                WHERE kind = 'alias' AND phase = 'live' AND valid_from <= $1 ORDER BY valid_from""",
                row -> new AliasRecord(
                        (Alias) Records.read(row.number("id"), "alias", row.text("definition")),
                        row.number("valid_from"),
                        row.text("who")),
                until);
    }

    /** Every committed statement, oldest first. */
    public Mono<List<LoggedCommand>> commands() {
        return database.rows("""
                SELECT time, who, statement
                FROM catalog_transaction, jsonb_array_elements_text(statements) WITH ORDINALITY AS s(statement, number)
                ORDER BY time, number""", row -> new LoggedCommand(row.number("time"), row.text("who"), row.text("statement")));
    }

    /** The dropped sources that have not been {@linkplain #forget forgotten}. One is added only by a catalog commit. */
    public Mono<List<RetiredSource>> retired() {
        record Retired(long id, String definition, String sealedOptions) {}
        return database.rows(
                        "SELECT id, definition, sealed_options FROM retired_source ORDER BY id",
                        row -> new Retired(row.number("id"), row.text("definition"), row.text("sealed_options")))
                .map(rows -> rows.stream()
                        .map(row -> new RetiredSource(
                                (Source) Records.read(row.id(), "source", row.definition()),
                                Records.sealedOptions(row.sealedOptions())))
                        .toList());
    }

    /** Records that nothing of a retired source is left upstream. */
    public Mono<Void> forget(long sourceId) {
        return database.run("DELETE FROM retired_source WHERE id = $1", sourceId);
    }

    /** Deletes the old versions of objects that no read can name any more. The command log stays. */
    public Mono<Void> collectGarbage() {
        return database.run("SELECT prune_catalog()");
    }

    private Mono<Void> requireRemembered(long time) {
        return database.row("SELECT catalog_from FROM clock", row -> row.number("catalog_from"))
                .filter(since -> time < since)
                .flatMap(since -> Mono.error(new FreshetException(
                        ErrorCode.COMPACTED,
                        "the catalog cannot be read at time " + time + ": its since is " + since)));
    }

    private Mono<Catalog> load(long time) {
        // A catalog with no objects gives one line, with the id 0.
        return database.rows(
                        """
                        SELECT t.time, t.next_id, coalesce(r.id, 0) AS id, coalesce(r.phase_from, 0) AS phase_from,
                               coalesce(r.kind, '') AS kind, coalesce(r.definition, '') AS definition,
                               coalesce(r.phase, '') AS phase, r.lifetime, r.successor
                        FROM (SELECT time, next_id FROM catalog_transaction
                              WHERE time BETWEEN (SELECT catalog_from FROM clock) AND $1 ORDER BY time DESC LIMIT 1) t
                        LEFT JOIN catalog_record r ON r.valid_from <= $1 AND (r.valid_to IS NULL OR r.valid_to > $1)""",
                        row -> new Line(
                                row.number("time"),
                                row.number("next_id"),
                                row.number("id"),
                                row.number("phase_from"),
                                row.text("kind"),
                                row.text("definition"),
                                Records.phase(row)),
                        time)
                .map(CatalogStore::assemble);
    }

    private static Catalog assemble(List<Line> lines) {
        if (lines.isEmpty()) {
            return Catalog.EMPTY;
        }
        List<Catalog.Entry> entries = lines.stream()
                .filter(line -> line.id() != 0)
                .map(line -> new Catalog.Entry(
                        Records.read(line.id(), line.kind(), line.definition()), line.phaseFrom(), line.phase()))
                .toList();
        return new Catalog(lines.get(0).time(), lines.get(0).nextId(), entries);
    }

    private Catalog newest() {
        return requireNonNull(newest.get());
    }

    private void remember(Catalog catalog) {
        newest.accumulateAndGet(catalog, (known, other) -> other.time() > known.time() ? other : known);
    }
}
