package dev.freshet.service.meters;

import java.util.List;
import java.util.Locale;

/**
 * Every metric that Freshet defines. Dashboards and alerts depend on these names and labels, so they do not change.
 *
 * <p>{@code SOURCE_} and {@code RELATION_} metrics show the store's state, the same in every catalog replica. The others
 * show one process's own work, and add up across replicas.
 */
public enum Metric {
    STORE_UP(Kind.GAUGE, "Whether the store answered when it was last asked for the state of sources and relations"),

    SOURCE_STATUS(Kind.GAUGE, "1, under the status that the source has now", "source", "status"),
    SOURCE_LAG_SECONDS(Kind.GAUGE, "The age of the last upstream commit or heartbeat that can be read", "source"),
    SOURCE_RETAINED_LOG_BYTES(Kind.GAUGE, "WAL that the upstream keeps for the source", "source"),
    SOURCE_BACKLOG_ENTRIES(Kind.GAUGE, "Entries of the change log that transform has yet to commit", "source"),
    SOURCE_STORED_BYTES(Kind.GAUGE, "The size of the source's mirrors in the store", "source"),
    SOURCE_COMPACTION_DEBT_UPDATES(Kind.GAUGE, "Updates of the source's mirrors that wait to be folded", "source"),

    RELATION_STATUS(Kind.GAUGE, "1, under the status that the relation has now", "relation", "status"),
    RELATION_LAG_SECONDS(Kind.GAUGE, "How far a view is behind the subsources that it reads", "relation"),
    RELATION_ROWS(Kind.GAUGE, "Rows that the relation has", "relation"),
    RELATION_ERRORS(Kind.GAUGE, "Errors that the relation has in place of rows", "relation", "on_error"),
    RELATION_STORED_BYTES(Kind.GAUGE, "The relation's size in the store, with its history", "relation"),
    RELATION_COMPACTION_DEBT_UPDATES(Kind.GAUGE, "Updates up to since that wait to be folded", "relation"),

    INGEST_OPERATIONS(Kind.COUNTER, "Operations stored in the change log", "source"),
    INGEST_SNAPSHOT_ROWS(Kind.COUNTER, "Rows read for snapshots", "source"),
    INGEST_INTERRUPTIONS(Kind.COUNTER, "Times that the stream failed or could not start", "source"),
    INGEST_COMMIT(Kind.TIMER, "Commits to the change log", "source"),

    TRANSFORM_OPERATIONS(Kind.COUNTER, "Operations of the change log applied to mirrors", "source"),
    TRANSFORM_OUTPUT_UPDATES(Kind.COUNTER, "Updates committed to a subsource", "source", "relation"),
    TRANSFORM_COMMIT(Kind.TIMER, "Commits of mirrors and subsources", "source"),
    TRANSFORM_FRESHNESS(Kind.HISTOGRAM, "From a commit upstream until subsources show it", "source"),
    TRANSFORM_MEMORY_BYTES(
            Kind.GAUGE, "The size of the source's mirrors and uncommitted changes, in memory or spilled", "source"),

    VIEW_INPUT_UPDATES(Kind.COUNTER, "Updates of its inputs that the view has taken", "relation"),
    VIEW_OUTPUT_UPDATES(Kind.COUNTER, "Updates committed to the view", "relation"),
    VIEW_STEP(Kind.TIMER, "Computing how the view changes at one time", "relation"),
    VIEW_FRESHNESS(Kind.HISTOGRAM, "From a change of subsources until the view shows it", "relation"),
    VIEW_MEMORY_BYTES(Kind.GAUGE, "The size of the view's operator state, in memory or spilled", "relation"),

    QUERY(Kind.HISTOGRAM, "Answered queries, with their waiting"),
    QUERY_RELATION(Kind.TIMER, "Answered queries that use a name, with their waiting", "relation"),
    QUERY_SCANNED_ROWS(Kind.COUNTER, "Rows that queries have scanned or sought in a relation", "relation"),
    QUERY_REPLICA_MEMORY_BYTES(Kind.GAUGE, "The size of a relation and its indexes, in memory or spilled", "relation"),
    QUERY_WAITING_TASKS(Kind.GAUGE, "Work that waits for a thread", "pool"),
    QUERY_ACTIVE_REQUESTS(Kind.GAUGE, "Reads and statements that wait, run or are being sent"),
    FEED_SUBSCRIBERS(Kind.GAUGE, "Open change feeds"),

    MEMORY_BUDGET_BYTES(Kind.GAUGE, "Heap that rows may take"),
    MEMORY_USED_BYTES(Kind.GAUGE, "How much of the memory budget is taken"),
    SPILL_USED_BYTES(Kind.GAUGE, "Local disk that rows beyond the memory budget take"),
    SPILL_WRITTEN_BYTES(Kind.TOTAL, "Rows written to local disk"),
    SPILL_READ_BYTES(Kind.TOTAL, "Rows read back from local disk"),

    HTTP_PROBLEMS(Kind.COUNTER, "Requests that this process has refused or failed", "code");

    /** A histogram is a timer with buckets, and a total is a counter that is watched like a gauge. */
    enum Kind {
        COUNTER,
        TOTAL,
        GAUGE,
        TIMER,
        HISTOGRAM
    }

    private final Kind kind;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
    private final List<String> labels;

    Metric(Kind kind, String description, String... labels) {
        this.kind = kind;
        this.description = description;
        this.labels = List.of(labels);
    }

    /** Micrometer's name for it. */
    public String meterName() {
        return "freshet." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    public String prometheusName() {
        return meterName().replace('.', '_')
                + switch (kind) {
                    case COUNTER, TOTAL -> "_total";
                    case GAUGE -> "";
                    case TIMER, HISTOGRAM -> "_seconds";
                };
    }

    public List<String> labels() {
        return labels;
    }

    /** The series with these values of its {@link #labels}. */
    public Series of(String... values) {
        return new Series(this, List.of(values));
    }

    Kind kind() {
        return kind;
    }

    String description() {
        return description;
    }
}
