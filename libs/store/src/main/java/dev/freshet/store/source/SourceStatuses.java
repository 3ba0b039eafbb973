package dev.freshet.store.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.lease.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** What ingest and transform say of their sources. A report on something that has been dropped does nothing. */
public final class SourceStatuses {
    private static final String ALL = """
            SELECT source_id, s.state, s.failure_code, s.failure_detail, s.failure_hint, i.retained_log_bytes,
                   (extract(epoch FROM clock_timestamp()) * 1000000)::bigint - c.upstream_time AS lag_micros
            FROM log_cursor c JOIN source_status i USING (source_id), LATERAL (
                SELECT state, failure_code, failure_detail, failure_hint FROM source_status WHERE source_id = c.source_id
                ORDER BY failure_code IS NULL, stage <> 'ingest' LIMIT 1) s
            WHERE i.stage = 'ingest'""";

    /** An idle source's heartbeats keep its lag below this. */
    private static final Duration USUAL_LAG = Duration.ofSeconds(5);

    /** A write that changes nothing and waits for nobody. */
    private static final String PROBE = """
            UPDATE source_status SET state = state
            WHERE ctid = (SELECT ctid FROM source_status LIMIT 1 FOR UPDATE SKIP LOCKED)""";

    /** A store that waits for a standby must not hold up reads. */
    private static final Duration PROBE_TIMEOUT = Duration.ofMillis(500);

    private final Database database;

    public SourceStatuses(Database database) {
        this.database = database;
    }

    /** Sets a stage's state, and clears its failure. */
    public Mono<Void> report(Lease lease, long sourceId, SourceStatus.Stage stage, SourceStatus.State state) {
        return report(lease, sourceId, stage, state, null);
    }

    /** Marks a stage as failing, until its next report. */
    public Mono<Void> reportFailure(Lease lease, long sourceId, SourceStatus.Stage stage, FreshetException failure) {
        return report(lease, sourceId, stage, SourceStatus.State.FAILING, failure);
    }

    public Mono<Void> reportRetainedLog(Lease lease, long sourceId, long bytes) {
        return database.run("SELECT report_retained_log($1, $2, $3)", lease.epoch(), sourceId, bytes);
    }

    /**
     * The status of every source, by id. A store that takes no writes, as on a full disk, takes no report of that
     * either, so it is asked whenever a source is behind for no given reason.
     */
    public Mono<Map<Long, SourceStatus>> all() {
        return database.rows(ALL, row -> Map.entry(row.number("source_id"), status(row)))
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .flatMap(all ->
                        all.values().stream().anyMatch(SourceStatuses::isSilentlyBehind) ? probe(all) : Mono.just(all));
    }

    private Mono<Map<Long, SourceStatus>> probe(Map<Long, SourceStatus> reported) {
        return database.runOnce(PROBE)
                .timeout(PROBE_TIMEOUT, Mono.empty())
                .thenReturn(reported)
                .onErrorResume(FreshetException.class, refusal -> {
                    Map<Long, SourceStatus> explained = new HashMap<>(reported);
                    explained.replaceAll((id, status) -> isSilentlyBehind(status)
                            ? new SourceStatus(
                                    SourceStatus.State.FAILING, refusal, status.lag(), status.retainedLogBytes())
                            : status);
                    return Mono.just(explained);
                });
    }

    private static boolean isSilentlyBehind(SourceStatus status) {
        Duration lag = status.lag();
        return status.failure() == null
                && status.state() != SourceStatus.State.PAUSED
                && (lag == null || lag.compareTo(USUAL_LAG) > 0);
    }

    /** The last error of each source that has had one, by id. */
    public Mono<Map<Long, SourceStatus.LastError>> lastErrors() {
        return database.rows(
                        """
                SELECT DISTINCT ON (source_id) source_id, last_error, last_error_at FROM source_status
                WHERE last_error IS NOT NULL ORDER BY source_id, last_error_at DESC""",
                        row -> Map.entry(
                                row.number("source_id"),
                                new SourceStatus.LastError(
                                        row.text("last_error"), row.get("last_error_at", Instant.class))))
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private Mono<Void> report(
            Lease lease,
            long sourceId,
            SourceStatus.Stage stage,
            SourceStatus.State state,
            @Nullable FreshetException failure) {
        return database.run(
                "SELECT report_status($1, $2, $3, $4, $5, $6, $7)",
                lease.epoch(),
                sourceId,
                stage.name().toLowerCase(Locale.ROOT),
                state.wireName(),
                failure == null ? null : failure.code().wireName(),
                failure == null ? null : failure.detail(),
                failure == null ? null : failure.hint());
    }

    private static SourceStatus status(Fields row) {
        Long lagMicros = row.optional("lag_micros", Long.class);
        return new SourceStatus(
                SourceStatus.State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
                row.failure(),
                // The upstream's clock may be ahead of the store's.
                lagMicros == null ? null : Duration.ofMillis(Math.max(0, lagMicros) / 1000),
                row.optional("retained_log_bytes", Long.class));
    }
}
