package dev.freshet.store.timeline;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** One consistent reading of the clock, the collections and the logs, and what follows from it. */
final class Reading {
    /**
     * One row has all the numbers, as arrays in their binary form, since the driver spends more on each field than the
     * store does. Another row follows for each failure.
     */
    private static final String SQL = """
            SELECT time, catalog_time,
                (SELECT string_agg(array_send(ARRAY[id, created_at, since, view_upper, ends_at, last_change,
                    EXISTS (SELECT FROM snapshot WHERE mirror_id = c.id AND upstream_position IS NOT NULL)::int,
                    fed_by, drifted_at, least(next_input_change(inputs, view_upper), wake_at)] || inputs), '')
                    FROM collection c) AS collections,
                (SELECT string_agg(array_send(ARRAY[
                    source_id, logged_sequence, logged_position, applied_sequence, applied_position, applied_at]), '')
                    FROM log JOIN log_cursor USING (source_id)) AS sources,
                NULL::bigint AS failed, NULL AS failure_code, NULL AS failure_detail, NULL AS failure_hint
            FROM clock
            UNION ALL
            SELECT failed_at, NULL, NULL, NULL, id, failure_code, failure_detail, failure_hint
            FROM collection WHERE failure_code IS NOT NULL""";

    private sealed interface Line {}

    private record Numbers(long clock, long catalogTime, BinaryArrays collections, BinaryArrays sources)
            implements Line {}

    private record Failed(long id, CollectionFrontier.Failure failure) implements Line {}

    /** A collection's row. The frontier's upper is the stored one, which only a view has. */
    private record State(long id, List<Long> inputs, long nextChange, CollectionFrontier stored) {}

    private final long clock;
    private final long catalogTime;
    private final Map<Long, State> states = new HashMap<>();
    private final Map<Long, Long> uppers = new HashMap<>();
    private final Map<Long, SourceFrontier> sources = new HashMap<>();

    private Reading(List<Line> lines) {
        Numbers found = null;
        Map<Long, CollectionFrontier.Failure> failures = new HashMap<>();
        for (Line line : lines) {
            if (line instanceof Failed failed) {
                failures.put(failed.id(), failed.failure());
            } else {
                found = (Numbers) line;
            }
        }
        Numbers numbers = requireNonNull(found, "the store has no clock");
        clock = numbers.clock();
        catalogTime = numbers.catalogTime();
        while (numbers.collections().nextArray()) {
            State state = state(numbers.collections(), failures);
            states.put(state.id(), state);
        }
        while (numbers.sources().nextArray()) {
            sources.put(numbers.sources().next(0), source(numbers.sources()));
        }
    }

    static Mono<Reading> take(Database database) {
        return database.rows(SQL, Reading::line).map(Reading::new);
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

    private static Line line(Fields row) {
        FreshetException failure = row.failure();
        return failure == null
                ? new Numbers(
                        row.number("time"),
                        row.number("catalog_time"),
                        new BinaryArrays(row.optional("collections", byte[].class)),
                        new BinaryArrays(row.optional("sources", byte[].class)))
                : new Failed(row.number("failed"), new CollectionFrontier.Failure(row.number("time"), failure));
    }

    private static State state(BinaryArrays row, Map<Long, CollectionFrontier.Failure> failures) {
        long id = row.next(0);
        CollectionFrontier stored = new CollectionFrontier(
                /* createdAt= */ row.next(0),
                /* since= */ row.next(0),
                /* upper= */ row.next(0),
                /* end= */ row.next(Long.MAX_VALUE),
                /* lastChange= */ row.next(0),
                /* snapshotFinished= */ row.next(0) == 1,
                /* fedBy= */ row.next(0),
                /* driftedAt= */ row.next(0),
                failures.get(id));
        long nextChange = row.next(Long.MAX_VALUE);
        return new State(id, row.rest(), nextChange, stored);
    }

    private static SourceFrontier source(BinaryArrays row) {
        return new SourceFrontier(row.next(0), row.next(0), new Cursor(row.next(0), row.next(0), row.next(0)));
    }
}
