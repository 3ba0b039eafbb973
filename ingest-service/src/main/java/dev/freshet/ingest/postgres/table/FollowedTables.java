package dev.freshet.ingest.postgres.table;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a session follows, and those that it has given up on. It is changed only on the thread of the link
 * that reads the catalog; any thread may read {@link #current()}.
 */
public final class FollowedTables {
    /** A commit is streamed just before it shows, so the wait is short unless a standby has to answer. */
    private static final Duration FIRST_POLL = Duration.ofNanos(250_000);

    private static final Duration LONGEST_POLL = Duration.ofMillis(5);

    /** If commits wait for this very stream, we must not wait for them. */
    private static final String IS_SYNCHRONOUS = """
            SELECT EXISTS (SELECT FROM pg_stat_replication WHERE application_name = ? AND sync_state IN ('sync', 'quorum'))""";

    private final String publication;
    private final Commits commits = new Commits();
    private volatile Map<Long, FollowedTable> current = Map.of();
    private final Map<Long, FreshetException> failures = new ConcurrentHashMap<>();
    private @Nullable String verifiedDigest;

    public FollowedTables(String publication) {
        this.publication = publication;
    }

    /** By mirror id. The same instance is returned until something changes. */
    public Map<Long, FollowedTable> current() {
        return current;
    }

    public Map<Long, FreshetException> failures() {
        return Map.copyOf(failures);
    }

    public Map<Long, Verdict.Drift> drifts() {
        Map<Long, Verdict.Drift> drifts = new TreeMap<>();
        current.forEach((id, table) -> table.drift().ifPresent(drift -> drifts.put(id, drift)));
        return drifts;
    }

    /** Where the stream notes the transactions that the next {@link #verify} must see. */
    public Commits commits() {
        return commits;
    }

    /** Whether a mirror is followed or has failed. */
    public boolean knows(long mirrorId) {
        return current.containsKey(mirrorId) || failures.containsKey(mirrorId);
    }

    /** Gives up on a mirror, from any thread. It leaves {@link #current()} at the next {@link #verify}. */
    public void fail(long mirrorId, FreshetException failure) {
        failures.putIfAbsent(mirrorId, failure);
    }

    /** Goes on with those mirrors that an earlier session pinned. */
    public void restore(Sql sql, List<Mirror> mirrors, Map<Long, Pin> pins) throws SQLException {
        List<Mirror> pinned =
                mirrors.stream().filter(mirror -> pins.containsKey(mirror.id())).toList();
        Map<Long, TableShape> shapes =
                ShapeReader.read(sql, pinned.stream().map(FollowedTable::oidOf).toList(), publication);
        Map<Long, FollowedTable> next = new TreeMap<>();
        for (Mirror mirror : pinned) {
            TableShape shape = shapes.get(FollowedTable.oidOf(mirror));
            try {
                if (shape == null) {
                    throw Pin.dropped(mirror.table());
                }
                Pin pin = requireNonNull(pins.get(mirror.id())).advance(mirror.table(), shape);
                next.put(mirror.id(), new FollowedTable(mirror, shape, pin));
            } catch (FreshetException e) {
                // The catalog knows the cause better than the stream does.
                failures.put(mirror.id(), e);
            }
        }
        replace(next);
    }

    public void add(FollowedTable table) {
        Map<Long, FollowedTable> next = new TreeMap<>(current);
        next.put(table.mirror().id(), table);
        replace(next);
    }

    /** Stops following all but these mirrors, and takes up their records. */
    public void retain(List<Mirror> mirrors) {
        Map<Long, FollowedTable> next = new TreeMap<>();
        for (Mirror mirror : mirrors) {
            FollowedTable table = current.get(mirror.id());
            if (table != null && !failures.containsKey(mirror.id())) {
                next.put(mirror.id(), new FollowedTable(mirror, table.shape(), table.pin()));
            }
        }
        if (!next.equals(current)) {
            replace(next);
        }
    }

    /** Compares every table with its pin, which costs one small query unless the catalog has changed. */
    public void verify(Sql sql) throws SQLException {

        // Read first, so that a change between the two reads shows the next time.
        String digest = digestAfter(sql, commits.take());
        if (!digest.equals(verifiedDigest)) {
            restore(sql, mirrors(), pins());
            verifiedDigest = digest;
        }
        if (failures.keySet().stream().anyMatch(current::containsKey)) {
            retain(mirrors());
        }
    }

    public Map<Long, Pin> pins() {
        Map<Long, Pin> pins = new TreeMap<>();
        current.forEach((id, table) -> pins.put(id, table.pin()));
        return pins;
    }

    /** The OIDs of all that must be published. */
    public Set<Long> memberOids() {
        return current.values().stream()
                .flatMap(table -> table.pin().memberOids().stream())
                .collect(Collectors.toSet());
    }

    private List<Mirror> mirrors() {
        return current.values().stream().map(FollowedTable::mirror).toList();
    }

    private String digestAfter(Sql sql, int[] delivered) throws SQLException {
        List<Long> relations = current.values().stream()
                .flatMap(table -> Stream.concat(
                        table.shape().tree().stream().map(RelationShape::oid),
                        table.pin().spellings().keySet().stream()))
                .toList();
        for (long pause = FIRST_POLL.toNanos(); ; pause = Math.min(2 * pause, LONGEST_POLL.toNanos())) {
            ShapeReader.Digest digest = ShapeReader.digest(sql, relations, publication);
            if (Commits.areVisible(delivered, digest.snapshot())
                    || sql.test(IS_SYNCHRONOUS, Address.applicationName("stream"))) {
                return digest.value();
            }
            LockSupport.parkNanos(pause);
        }
    }

    private void replace(Map<Long, FollowedTable> next) {
        current = Collections.unmodifiableMap(next);
        verifiedDigest = null;
    }
}
