package dev.freshet.store.s3;

import dev.freshet.store.database.Database;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * What a store has recorded about its blobs.
 *
 * @param folder null if all are in its database
 * @param shared whether a copy of the store has lately used that folder too
 */
record BlobPlace(@Nullable S3Url folder, boolean shared) {
    /** It waits for a move that is being committed. */
    static Mono<BlobPlace> read(Database database) {
        return database.row("SELECT folder, shared_until > now() AS shared FROM blob_place FOR SHARE", row -> {
            String folder = row.optional("folder", String.class);
            return new BlobPlace(folder == null ? null : S3Url.parse(folder), row.get("shared", Boolean.class));
        });
    }

    static Mono<Void> keepFor(Database database, Duration keep) {
        return database.run("UPDATE blob_place SET keep = $1::bigint * interval '1 second'", keep.toSeconds());
    }

    /**
     * Records another folder, unless the place has changed since it was read.
     *
     * @param copied if a batch needs a blob in S3 that is not among these, it fails with a conflict
     */
    Mono<Void> changeTo(Database database, @Nullable S3Url target, List<String> copied) {
        return database.run(
                "SELECT place_blobs($1, $2, $3::text[])",
                folder == null ? null : folder.toString(),
                target == null ? null : target.toString(),
                copied.toArray(String[]::new));
    }

    /** The setting that leads here. */
    String option() {
        return folder == null ? "no --blobs" : "--blobs " + folder.parent();
    }

    @Override
    public String toString() {
        return folder == null ? "its database" : folder.toString();
    }
}
