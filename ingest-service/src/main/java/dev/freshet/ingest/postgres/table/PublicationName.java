package dev.freshet.ingest.postgres.table;

import org.jspecify.annotations.Nullable;

/**
 * The publication that a source reads.
 *
 * @param given whether the upstream's owner keeps it, so that it is never ours to change
 */
public record PublicationName(String name, boolean given) {
    public static PublicationName of(String sourceName, @Nullable String given) {
        return given == null ? new PublicationName(sourceName, false) : new PublicationName(given, true);
    }
}
