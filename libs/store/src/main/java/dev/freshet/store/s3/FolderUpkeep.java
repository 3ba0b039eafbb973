package dev.freshet.store.s3;

import dev.freshet.store.database.Database;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/** Renews a folder's stamp, and finds the blobs in it that the store has no record of, as after a restore. */
final class FolderUpkeep {
    private static final Duration STAMP_INTERVAL = Duration.ofMinutes(5);
    private static final Duration SWEEP_INTERVAL = Duration.ofDays(1);
    private static final int KEYS_PER_PAGE = 1000;
    private static final int KEYS_PER_STATEMENT = 10_000;
    private static final Pattern BLOB_KEY = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    /** From before a blob is written until after it is deleted, every snapshot shows it as loose or as used. */
    private static final String LOOSEN_UNKNOWN = """
            INSERT INTO loose_blob (key, expires_at)
            SELECT key, now() + (SELECT keep FROM blob_place)
            FROM (SELECT unnest($1::text[]) AS key EXCEPT SELECT key FROM loose_blob EXCEPT SELECT key FROM used_blob) unknown
            ON CONFLICT DO NOTHING""";

    private final Mono<Void> dueWork;

    FolderUpkeep(Database database, S3Blobs folder) {
        Mono<Void> sweep = folder.keys(KEYS_PER_PAGE)
                .filter(BLOB_KEY.asMatchPredicate())
                .buffer(KEYS_PER_STATEMENT)
                .concatMap(keys -> database.run(LOOSEN_UNKNOWN, (Object) keys.toArray(String[]::new)))
                .then();
        dueWork = every(STAMP_INTERVAL, new Stamp(database, folder).renew()).then(every(SWEEP_INTERVAL, sweep));
    }

    /** Does what is due, which at first is everything. */
    Mono<Void> run() {
        return dueWork;
    }

    private static Mono<Void> every(Duration interval, Mono<Void> work) {
        AtomicLong due = new AtomicLong(System.nanoTime());
        return Mono.defer(() -> System.nanoTime() - due.get() < 0
                ? Mono.empty()
                : work.doOnSuccess(done -> due.set(System.nanoTime() + interval.toNanos())));
    }
}
