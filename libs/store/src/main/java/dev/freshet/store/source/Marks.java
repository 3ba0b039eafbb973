package dev.freshet.store.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Database;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Timeline;
import reactor.core.publisher.Mono;

/** Marks on mirrors that ask the catalog for a repair. They show in the frontiers. Marking what is gone does nothing. */
public final class Marks {
    private final Database database;
    private final Timeline timeline;

    public Marks(Database database, Timeline timeline) {
        this.timeline = timeline;
        this.database = database;
    }

    /**
     * Records for good that a mirror no longer equals its table, and deletes its snapshot. Call it before logging anything
     * that leaves the table's changes out. The first reason is kept, as {@link CollectionFrontier#failure()}.
     */
    public Mono<Void> markStale(Lease lease, long mirrorId, FreshetException reason) {
        return mark(lease, mirrorId, reason);
    }

    /**
     * Marks every mirror that a source has now. Its log may then go on in a new epoch, from any position. Call it after
     * the old epoch's last append, and before the new one's first append or snapshot.
     */
    public Mono<Void> markSourceStale(Lease lease, long sourceId, FreshetException reason) {
        return mark(lease, sourceId, reason);
    }

    /** Records that a mirror's rows are right but its names are not, as {@link CollectionFrontier#driftedAt()}. */
    public Mono<Void> markDrifted(Lease lease, long mirrorId) {
        return timeline.ordering(database.run("SELECT mark_drifted($1, $2)", lease.epoch(), mirrorId));
    }

    /** Clears the drift that was seen before the names were read again. One that has been marked since then stays. */
    public Mono<Void> clearDrift(long mirrorId, long driftedAt) {
        return database.run("SELECT clear_drift($1, $2)", mirrorId, driftedAt);
    }

    private Mono<Void> mark(Lease lease, long id, FreshetException reason) {
        return timeline.ordering(database.run(
                "SELECT mark_stale($1, $2, $3, $4, $5)",
                lease.epoch(),
                id,
                reason.code().wireName(),
                reason.detail(),
                reason.hint()));
    }
}
