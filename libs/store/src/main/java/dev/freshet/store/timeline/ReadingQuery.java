package dev.freshet.store.timeline;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Takes a {@link Reading} from the store, in one statement. */
final class ReadingQuery {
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

    private ReadingQuery() {}

    static Mono<Reading> run(Database database) {
        return database.rows(SQL, ReadingQuery::line).map(ReadingQuery::reading);
    }

    private static Reading reading(List<Line> lines) {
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
        Map<Long, CollectionRow> collections = new HashMap<>();
        while (numbers.collections().nextArray()) {
            long id = numbers.collections().next(0);
            collections.put(id, collection(numbers.collections(), failures.get(id)));
        }
        Map<Long, SourceFrontier> sources = new HashMap<>();
        while (numbers.sources().nextArray()) {
            sources.put(numbers.sources().next(0), source(numbers.sources()));
        }
        return new Reading(numbers.clock(), numbers.catalogTime(), collections, sources);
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

    private static CollectionRow collection(BinaryArrays row, CollectionFrontier.@Nullable Failure failure) {
        CollectionFrontier stored = new CollectionFrontier(
                /* createdAt= */ row.next(0),
                /* since= */ row.next(0),
                /* upper= */ row.next(0),
                /* end= */ row.next(Long.MAX_VALUE),
                /* lastChange= */ row.next(0),
                /* snapshotFinished= */ row.next(0) == 1,
                /* fedBy= */ row.next(0),
                /* driftedAt= */ row.next(0),
                failure);
        long nextChange = row.next(Long.MAX_VALUE);
        return new CollectionRow(row.rest(), nextChange, stored);
    }

    private static SourceFrontier source(BinaryArrays row) {
        return new SourceFrontier(row.next(0), row.next(0), new Cursor(row.next(0), row.next(0), row.next(0)));
    }
}
