package dev.freshet.store;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.collection.Compactor;
import dev.freshet.store.collection.FrameShares;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.database.Migration;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.database.Session;
import dev.freshet.store.hold.HoldListing;
import dev.freshet.store.hold.ReaderHolds;
import dev.freshet.store.job.ViewJobs;
import dev.freshet.store.lease.Leases;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.s3.BlobSettings;
import dev.freshet.store.s3.PlacedBlobs;
import dev.freshet.store.source.ChangeLog;
import dev.freshet.store.source.Marks;
import dev.freshet.store.source.Snapshots;
import dev.freshet.store.source.SourceStatuses;
import dev.freshet.store.timeline.Timeline;
import java.util.UUID;
import reactor.core.publisher.Mono;

/**
 * One process's connection to the store. Its parts are safe to share between threads.
 *
 * <p><b>Times</b> are microseconds since 1970. A collection can be read at {@code t} iff {@code since <= t < upper}.
 *
 * <p><b>Threads.</b> Nothing but {@link #open} and {@link #close} blocks. Encoding and decoding run on the store's own
 * workers, which also deliver every result; they are never event loops. Only a small commit is encoded on the caller's
 * thread, and never on an event loop. Hand long computations to your own scheduler.
 *
 * <p><b>Failures</b> differ by type:
 *
 * <ul>
 *   <li>{@link LeaseLostException} and {@link ConflictException}: another writer came first. Start again from what the
 *       store holds.
 *   <li>A {@link FreshetException} with {@code STORE_UNAVAILABLE} is transient, and comes after several seconds of
 *       retries. A write may then have landed or not, as it may after it is cancelled; start again from what the store
 *       holds. Should the old write land even later, one of the two is refused.
 *   <li>Anything else is permanent.
 * </ul>
 */
public final class Store implements AutoCloseable {
    private final UUID identity;
    private final Database database;
    private final Session session;
    private final Timeline timeline;
    private final CatalogStore catalog;
    private final CollectionStore collections;
    private final Compactor compactor;
    private final PlacedBlobs blobs;
    private final Payloads payloads;
    private final Leases leases;
    private final ReaderHolds readerHolds;
    private final ChangeLog log;
    private final Snapshots snapshots;
    private final SourceStatuses statuses;
    private final Marks marks;

    private Store(UUID identity, Database database, PlacedBlobs blobs, Session session, boolean alone) {
        this.identity = identity;
        this.database = database;
        this.blobs = blobs;
        this.session = session;
        timeline = new Timeline(database, session.wakeUps(), alone);
        catalog = new CatalogStore(database, timeline);
        payloads = new Payloads(database, blobs);
        collections = new CollectionStore(database, payloads, timeline);
        compactor = new Compactor(database, payloads, timeline, catalog);
        leases = new Leases(database, session.key());
        readerHolds = new ReaderHolds(database, session.key());
        log = new ChangeLog(database, timeline);
        snapshots = new Snapshots(database, payloads);
        statuses = new SourceStatuses(database);
        marks = new Marks(database, timeline);
    }

    /** Opens a store that keeps nothing in S3. */
    public static Store open(String url) {
        return open(url, BlobSettings.IN_STORE);
    }

    /**
     * Connects, and creates or upgrades the schema {@code freshet}. It blocks.
     *
     * @param url as {@link PostgresUrl} takes it
     * @throws FreshetException if the store or its blobs cannot be reached or used, or a newer version wrote it
     */
    public static Store open(String url, BlobSettings blobSettings) {
        return open(url, blobSettings, false);
    }

    /** Opens a store that no other process uses meanwhile. Commits then wake nobody else, and reads need no round trip. */
    public static Store openAlone(String url, BlobSettings blobSettings) {
        return open(url, blobSettings, true);
    }

    private static Store open(String url, BlobSettings blobSettings, boolean alone) {
        PostgresUrl parsed = PostgresUrl.parse(url);
        UUID identity = Migration.run(parsed);
        Database database = new Database(parsed);
        PlacedBlobs blobs = null;
        try {
            blobs = PlacedBlobs.open(database, identity, blobSettings);
            return new Store(identity, database, blobs, Session.open(database), alone);
        } catch (RuntimeException failure) {
            if (blobs != null) {
                blobs.close();
            }
            database.close();
            throw failure;
        }
    }

    /** What tells this store from every other. Only {@linkplain dev.freshet.store.database.Cloning cloning} changes it. */
    public UUID identity() {
        return identity;
    }

    public Timeline timeline() {
        return timeline;
    }

    public CatalogStore catalog() {
        return catalog;
    }

    public CollectionStore collections() {
        return collections;
    }

    public Compactor compactor() {
        return compactor;
    }

    public Leases leases() {
        return leases;
    }

    public ReaderHolds readerHolds() {
        return readerHolds;
    }

    public HoldListing holds() {
        return new HoldListing(database);
    }

    public ViewJobs jobs() {
        return new ViewJobs(database);
    }

    public FrameShares frames() {
        return new FrameShares(database, payloads);
    }

    public ChangeLog log() {
        return log;
    }

    public Snapshots snapshots() {
        return snapshots;
    }

    public Marks marks() {
        return marks;
    }

    public SourceStatuses statuses() {
        return statuses;
    }

    /**
     * Deletes what nothing refers to: blobs past their grace period, the logs of dropped sources, the pieces of used or
     * abandoned snapshots, leases and readers' holds that ended long ago, and old catalog records. Call it every few seconds, from any number of processes.
     */
    public Mono<Void> collectGarbage() {
        return log.collectGarbage()
                .then(snapshots.collectGarbage())
                .then(leases.collectGarbage())
                .then(readerHolds.collectGarbage())
                // After the logs, since only the old records say which sources have been dropped.
                .then(catalog.collectGarbage())
                // Last, so that an outage of S3 holds up nothing else.
                .then(blobs.prepareCollection())
                .then(payloads.collectGarbage());
    }

    /** Disconnects, which frees this process's leases and readers' holds at once. */
    @Override
    public void close() {
        readerHolds.close();
        session.close();
        blobs.close();
        database.close();
    }
}
