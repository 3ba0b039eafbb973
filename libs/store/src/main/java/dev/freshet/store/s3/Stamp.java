package dev.freshet.store.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import java.util.UUID;
import reactor.core.publisher.Mono;

/**
 * A small object that a store keeps rewriting in its folder, with values that it remembers. If it is absent, this is not
 * the store's folder, whatever its name. If its value is unknown, a copy of the store has been there.
 */
record Stamp(Database database, S3Blobs folder) {
    private static final String KEY = "stamp";

    /** Fails unless it is there. */
    Mono<String> read() {
        return folder.get(KEY)
                .map(bytes -> new String(bytes, UTF_8))
                .switchIfEmpty(Mono.error(() -> new FreshetException(
                                ErrorCode.STORE_UNAVAILABLE,
                                folder + " is not where this store left its blobs: the object " + KEY + " is missing")
                        .withHint("Check freshet.s3.endpoint, or restore the folder. If the blobs are all there,"
                                + " start once with --move-blobs.")));
    }

    Mono<Boolean> exists() {
        return folder.has(KEY);
    }

    /** The store learns a value before the folder does, and keeps enough for all its processes that write at once. */
    Mono<Void> write() {
        return Mono.defer(() -> {
            String value = UUID.randomUUID().toString();
            return database.run("UPDATE blob_place SET stamps = $1::text || stamps[:63]", value)
                    .then(folder.put(KEY, value.getBytes(UTF_8)));
        });
    }

    /** Notes whether a copy of the store has stamped the folder, and lets any such copy see this one. */
    Mono<Void> renew() {
        return read().flatMap(value -> database.run("""
                        UPDATE blob_place SET shared_until = now() + greatest(keep, interval '1 hour')
                        WHERE folder = $1 AND $2::text <> ALL (stamps)""", folder.url().toString(), value))
                .then(write());
    }
}
