package dev.freshet.store.timeline;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One consistent reading of the clock, the collections and the logs, and what follows from it. */
final class Reading {
    private static final String SQL = """
            SELECT k.time, k.catalog_time, c.id, c.kind, c.inputs, c.created_at, c.since, c.last_change, c.view_upper,
                   c.ends_at, least(next_input_change(c.inputs, c.view_upper), c.wake_at) AS next_change,
                   s.upstream_position IS NOT NULL AS snapshot_finished,
                   c.fed_by, c.drifted_at, c.failed_at, c.failure_code, c.failure_detail, c.failure_hint,
                   l.source_id, l.logged_sequence, l.logged_position, l.applied_sequence, l.applied_position, l.applied_at
            FROM clock k LEFT JOIN (
                (collection c LEFT JOIN snapshot s ON s.mirror_id = c.id)
                FULL JOIN (log JOIN log_cursor USING (source_id)) l ON false) ON true""";

    private record Line(
            long clock, long catalogTime, @Nullable State collection, Map<Long, SourceFrontier> source) {}

    /** A collection's row. The frontier's upper is the stored one, which only a view has. */
    private record State(long id, String kind, List<Long> inputs, long nextChange, CollectionFrontier stored) {}

    private final long clock;
    private final long catalogTime;
    private final Map<Long, State> states = new HashMap<>();
    private final Map<Long, Long> uppers = new HashMap<>();
    private final Map<Long, SourceFrontier> sources = new HashMap<>();

    private Reading(List<Line> lines) {
        clock = lines.get(0).clock();
        catalogTime = lines.get(0).catalogTime();
        for (Line line : lines) {
            sources.putAll(line.source());
            if (line.collection() != null) {
                states.put(line.collection().id(), line.collection());
            }
        }
    }

    static Mono<Reading> take(Database database) {
        return database.rows(
                        SQL, row -> new Line(row.number("time"), row.number("catalog_time"), state(row), source(row)))
                .map(Reading::new);
    }

    Frontiers frontiers() {
        Map<Long, CollectionFrontier> collections = new HashMap<>();
        for (State state : states.values()) {
            collections.put(state.id(), frontier(state));
        }
        return new Frontiers(clock, catalogTime, collections, sources);
    }

    private CollectionFrontier frontier(State state) {
        CollectionFrontier stored = state.stored();
        return new CollectionFrontier(
                stored.createdAt(),
                stored.since(),
                upper(state.id()),
                stored.end(),
                stored.lastChange(),
                stored.snapshotFinished(),
                stored.fedBy(),
                stored.driftedAt(),
                stored.failure());
    }

    /**
     * How far the since of each collection could move, if it can at all. That stays safe however late it is applied:
     * uppers only grow, and a view that is not in this reading is created after its clock.
     */
    Map<Long, Long> sinceLimits() {
        Map<Long, Long> limits = new HashMap<>();
        for (State state : states.values()) {
            CollectionFrontier frontier = frontier(state);
            limits.merge(state.id(), frontier.upper() - 1, Math::min);
            state.inputs().forEach(input -> limits.merge(input, frontier.readsFrom(), Math::min));
        }
        limits.entrySet()
                .removeIf(limit ->
                        limit.getValue() <= state(limit.getKey()).stored().since());
        return limits;
    }

    private long upper(long id) {
        Long known = uppers.get(id);
        if (known != null) {
            return known;
        }
        State state = state(id);
        long upper = 0;
        if (state.stored().since() > 0) {
            upper = Math.min(Math.min(clock + 1, state.stored().end()), state.nextChange());
            for (long input : state.inputs()) {
                upper = Math.min(upper, upper(input));
            }
            upper = Math.max(upper, state.stored().upper());
        }
        uppers.put(id, upper);
        return upper;
    }

    private State state(long id) {
        return requireNonNull(states.get(id), "a view's input has no collection");
    }

    private static @Nullable State state(Fields row) {
        Long id = row.optional("id", Long.class);
        if (id == null) {
            return null;
        }
        FreshetException failure = row.failure();
        return new State(
                id,
                row.text("kind"),
                List.of(row.get("inputs", Long[].class)),
                orElse(row, "next_change", Long.MAX_VALUE),
                new CollectionFrontier(
                        row.number("created_at"),
                        orElse(row, "since", 0),
                        orElse(row, "view_upper", 0),
                        orElse(row, "ends_at", Long.MAX_VALUE),
                        orElse(row, "last_change", 0),
                        row.get("snapshot_finished", Boolean.class),
                        orElse(row, "fed_by", 0),
                        orElse(row, "drifted_at", 0),
                        failure == null ? null : new CollectionFrontier.Failure(row.number("failed_at"), failure)));
    }

    private static Map<Long, SourceFrontier> source(Fields row) {
        Long id = row.optional("source_id", Long.class);
        if (id == null) {
            return Map.of();
        }
        Cursor applied =
                new Cursor(row.number("applied_sequence"), row.number("applied_position"), row.number("applied_at"));
        return Map.of(id, new SourceFrontier(row.number("logged_sequence"), row.number("logged_position"), applied));
    }

    private static long orElse(Fields row, String name, long absent) {
        return Objects.requireNonNullElse(row.optional(name, Long.class), absent);
    }
}
