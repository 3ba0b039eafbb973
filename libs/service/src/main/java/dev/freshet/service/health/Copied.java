package dev.freshet.service.health;

import dev.freshet.store.source.Snapshot;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far some tables have been copied from upstream.
 *
 * @param estimatedRows upstream's guess at their size, or 0
 */
public record Copied(long loadedRows, long estimatedRows) {
    /** Empty if none of the mirrors has a snapshot among {@code all}. */
    public static Optional<Copied> of(Stream<Long> mirrorIds, Map<Long, Snapshot> all) {
        return mirrorIds
                .distinct()
                .map(all::get)
                .filter(Objects::nonNull)
                .map(snapshot -> new Copied(snapshot.loadedRows(), Math.max(0, snapshot.estimatedRows())))
                .reduce((left, right) ->
                        new Copied(left.loadedRows + right.loadedRows, left.estimatedRows + right.estimatedRows));
    }

    public String describe() {
        return loadedRows + (estimatedRows > loadedRows ? " of about " + estimatedRows : "")
                + " rows have been copied from upstream";
    }
}
