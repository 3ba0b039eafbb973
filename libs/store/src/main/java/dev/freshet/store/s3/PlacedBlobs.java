package dev.freshet.store.s3;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.payload.Blobs;
import dev.freshet.store.payload.PostgresBlobs;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A store's blobs: those in its database, and those in its folder in S3 if it has one, where new ones then go. */
public final class PlacedBlobs implements Blobs, AutoCloseable {
    private record InS3(S3Connection connection, S3Blobs folder, FolderUpkeep upkeep) {}

    private final Database database;
    private final PostgresBlobs table;
    private final @Nullable InS3 s3;

    private PlacedBlobs(Database database, @Nullable InS3 s3) {
        this.database = database;
        this.table = new PostgresBlobs(database);
        this.s3 = s3;
    }

    /**
     * Gives a store the folder that the settings name if it has none, and a clone a copy of its original's. It blocks.
     *
     * @throws FreshetException if the store has its blobs elsewhere, or the folder cannot be used
     */
    public static PlacedBlobs open(Database database, UUID identity, BlobSettings settings) {
        S3Url wanted = settings.folderOf(identity);
        BlobPlace recorded = requireNonNull(BlobPlace.read(database).block());
        S3Url held = recorded.folder();
        if (held != null && (wanted == null || !held.parent().equals(wanted.parent()))) {
            throw misplaced(recorded, wanted);
        }
        if (wanted == null) {
            return new PlacedBlobs(database, null);
        }
        S3Connection connection = new S3Connection(settings, database.workers());
        try {
            S3Blobs folder = connection.folder(wanted);
            Stamp stamp = new Stamp(database, folder);
            folder.probe().block();
            if (held == null) {
                stamp.write()
                        .then(recorded.changeTo(database, wanted, List.of()))
                        .block();
            } else if (!held.equals(wanted)) {
                // The original goes on deleting from its folder, so a clone cannot read from there.
                new BlobMove(database, recorded, connection, folder).run();
            }
            PlacedBlobs blobs =
                    new PlacedBlobs(database, new InS3(connection, folder, new FolderUpkeep(database, folder)));
            blobs.ownPlace().then(stamp.read()).block();
            if (settings.keep() != null) {
                BlobPlace.keepFor(database, settings.keep()).block();
            }
            return blobs;
        } catch (RuntimeException failure) {
            connection.close();
            throw failure;
        }
    }

    @Override
    public Mono<Void> put(String key, byte[] bytes) {
        return s3 == null
                ? table.put(key, bytes)
                : s3.folder().put(key, bytes).then(ownPlace()).then();
    }

    /** Empty only if this process has looked where the blob would be. */
    @Override
    public Mono<byte[]> get(String key) {
        if (s3 == null) {
            return table.get(key).switchIfEmpty(ownPlace().then(Mono.empty()));
        }
        return table.get(key)
                .switchIfEmpty(s3.folder().get(key))
                .switchIfEmpty(
                        ownPlace().then(new Stamp(database, s3.folder()).read()).then(Mono.empty()));
    }

    @Override
    public Mono<Void> delete(List<String> keys) {
        return ownPlace()
                .flatMap(place -> place.shared() ? Mono.error(shared(place)) : table.delete(keys))
                .then(s3 == null ? Mono.empty() : s3.folder().delete(keys));
    }

    /** What must succeed before each collection of garbage. It mostly has nothing to do. */
    public Mono<Void> prepareCollection() {
        return s3 == null ? Mono.empty() : ownPlace().then(s3.upkeep().run());
    }

    @Override
    public void close() {
        if (s3 != null) {
            s3.connection().close();
        }
    }

    /** The recorded place, if it is this process's. */
    private Mono<BlobPlace> ownPlace() {
        S3Url own = s3 == null ? null : s3.folder().url();
        return Mono.defer(() -> BlobPlace.read(database))
                .flatMap(recorded -> Objects.equals(recorded.folder(), own)
                        ? Mono.just(recorded)
                        : Mono.error(misplaced(recorded, own)));
    }

    private static FreshetException misplaced(BlobPlace recorded, @Nullable S3Url own) {
        return new FreshetException(
                        ErrorCode.STORE_UNAVAILABLE,
                        "the store keeps its blobs in " + recorded + ", but this process was started with "
                                + new BlobPlace(own, false).option())
                .withHint("Start it with " + recorded.option() + ". To change where they are kept, add --move-blobs.");
    }

    private static FreshetException shared(BlobPlace place) {
        return new FreshetException(
                        ErrorCode.STORE_UNAVAILABLE,
                        "another copy of this store has lately used " + place + ", so no blob is deleted for now")
                .withHint("After a restore this passes by itself. A copy that runs beside its original needs --clone.");
    }
}
