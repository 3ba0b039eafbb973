package dev.freshet.store.s3;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Migration;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.payload.Blobs;
import dev.freshet.store.payload.PostgresBlobs;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Copies a store's blobs out of their folder, and then records their new place. The old folder is left as it is, since
 * backups or a clone's original need it. A move that is cut short changes nothing, and the next goes on from there.
 */
public final class BlobMove {
    private static final Logger LOG = LoggerFactory.getLogger(BlobMove.class);
    private static final int COPIES_IN_FLIGHT = 4;

    /** Each round copies what running processes wrote during the last. */
    private static final int MAX_ROUNDS = 20;

    private final Database database;
    private final BlobPlace from;
    private final S3Blobs source;
    private final @Nullable S3Blobs target;
    private final Set<String> copied = ConcurrentHashMap.newKeySet();
    private final Set<String> missing = ConcurrentHashMap.newKeySet();

    /** A null target is the store's database. */
    BlobMove(Database database, BlobPlace from, S3Connection s3, @Nullable S3Blobs target) {
        this.database = database;
        this.from = from;
        this.source = s3.folder(requireNonNull(from.folder()));
        this.target = target;
    }

    /** Brings the blobs that a store has in S3 to where the settings say, if they are not there. It blocks. */
    public static void run(PostgresUrl url, BlobSettings settings) {
        UUID identity = Migration.run(url);
        try (Database database = new Database(url)) {
            BlobPlace recorded = requireNonNull(BlobPlace.read(database).block());
            if (recorded.folder() == null) {
                return;
            }
            try (S3Connection s3 = new S3Connection(settings, database.workers())) {
                S3Url wanted = settings.folderOf(identity);
                S3Blobs target = wanted == null ? null : s3.folder(wanted);
                if (target != null) {
                    target.probe().block();
                    if (target.url().equals(recorded.folder())
                            && Boolean.TRUE.equals(
                                    new Stamp(database, target).exists().block())) {
                        return;
                    }
                }
                new BlobMove(database, recorded, s3, target).run();
            }
        }
    }

    /** Returns once the store is no longer as it was found, which another process may have seen to. It blocks. */
    void run() {
        String destination =
                target == null ? "the store's database" : target.url().toString();
        LOG.info("Copying the store's blobs from {} to {}", from, destination);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            try {
                copyAndRecord().block();
                LOG.info("The store's blobs are in {}. Nothing was deleted from {}.", destination, from);
                return;
            } catch (ConflictException incomplete) {
                LOG.debug("The move needs another round: {}", incomplete.getMessage());
            }
        }
        throw new FreshetException(
                        ErrorCode.STORE_UNAVAILABLE, "the store's blobs change faster than they can be moved")
                .withHint("Stop the other services, and start this one again.");
    }

    private Mono<Void> copyAndRecord() {
        // In an order of its own, so that processes which start together share the work.
        return database.rows("SELECT key FROM s3_blob ORDER BY random()", row -> row.text("key"))
                .filterWhen(needed -> BlobPlace.read(database).map(now -> Objects.equals(now.folder(), from.folder())))
                .flatMap(needed -> copy(needed)
                        .then(Mono.defer(() -> target == null || !copied.containsAll(needed)
                                ? Mono.empty()
                                : new Stamp(database, target).write()))
                        .then(Mono.defer(() ->
                                from.changeTo(database, target == null ? null : target.url(), List.copyOf(copied)))));
    }

    /** A blob may have been collected since it was listed. It is lost only if the next round needs it too. */
    private Mono<Void> copy(List<String> needed) {
        List<String> lost = needed.stream().filter(missing::contains).toList();
        if (!lost.isEmpty()) {
            return Mono.error(new FreshetException(
                            ErrorCode.STORE_UNAVAILABLE,
                            "cannot move the store's blobs: " + source + " lacks " + lost.size() + " of "
                                    + needed.size() + ", such as " + lost.get(0))
                    .withHint("Check freshet.s3.endpoint. A backup that is older than freshet.s3.keep needs a copy"
                            + " of that folder from its own time."));
        }
        Blobs destination = target == null ? new PostgresBlobs(database) : target;
        return Flux.fromIterable(needed)
                .filter(key -> !copied.contains(key))
                .flatMap(
                        key -> (target == null ? Mono.just(false) : target.has(key))
                                .filter(there -> there)
                                .switchIfEmpty(source.get(key)
                                        .flatMap(bytes ->
                                                destination.put(key, bytes).thenReturn(true)))
                                .hasElement()
                                .doOnNext(there -> (there ? copied : missing).add(key)),
                        COPIES_IN_FLIGHT)
                .then();
    }
}
