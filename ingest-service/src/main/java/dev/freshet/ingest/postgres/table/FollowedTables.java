package dev.freshet.ingest.postgres.table;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.model.catalog.Mirror;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a session follows, and those that it has given up on. It is changed only on the thread of the link
 * that reads the catalog; any thread may read {@link #current()}.
 */
public final class FollowedTables {
    private final String publication;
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
                fail(mirror.id(), e);
            }
        }
        replace(next);
    }

    public void add(FollowedTable table) {
        Map<Long, FollowedTable> next = new TreeMap<>(current);
        next.put(table.mirror().id(), table);
        replace(next);
    }

    /** Stops following all but these mirrors. */
    public void retain(Set<Long> mirrorIds) {
        Map<Long, FollowedTable> next = new TreeMap<>(current);
        next.keySet().removeIf(id -> !mirrorIds.contains(id) || failures.containsKey(id));
        if (next.size() < current.size()) {
            replace(next);
        }
    }

    /** Compares every table with its pin, which costs one small query unless the catalog has changed. */
    public void verify(Sql sql) throws SQLException {
        if (!failures.isEmpty()) {
            retain(current.keySet());
        }
        List<Long> relations = current.values().stream()
                .flatMap(table -> table.shape().tree().stream())
                .map(RelationShape::oid)
                .toList();
        // Read first, so that a change between the two reads shows the next time.
        String digest = ShapeReader.digest(sql, relations);
        if (!digest.equals(verifiedDigest)) {
            restore(sql, current.values().stream().map(FollowedTable::mirror).toList(), pins());
            verifiedDigest = digest;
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

    private void replace(Map<Long, FollowedTable> next) {
        current = Collections.unmodifiableMap(next);
        verifiedDigest = null;
    }
}
