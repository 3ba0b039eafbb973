package dev.freshet.store.lease;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import java.time.Duration;
import java.util.UUID;
import reactor.core.publisher.Mono;

/** Takes, renews and gives up this process's leases. Terms run on the store's clock. */
public final class Leases {
    private final Database database;
    private final long holder;

    public Leases(Database database, long holder) {
        this.database = database;
        this.holder = holder;
    }

    /**
     * Takes a resource that is free, whose lease has expired, or whose holder's connection has ended. It is empty while
     * the resource is held, also by this process.
     */
    public Mono<Lease> acquire(String resource, Duration term) {
        return Mono.defer(() -> database.row(
                "SELECT epoch FROM acquire_lease($1, $2, $3, $4) epoch",
                row -> new Lease(resource, row.number("epoch")),
                resource,
                holder,
                UUID.randomUUID(),
                term.toMillis()));
    }

    /** Extends a lease to {@code term} from now, or fails with {@link LeaseLostException}. */
    public Mono<Void> renew(Lease lease, Duration term) {
        return database.row("""
                        UPDATE lease SET expires_at = clock_timestamp() + $2 * interval '1 millisecond'
                        WHERE epoch = $1 RETURNING epoch""", row -> true, lease.epoch(), term.toMillis())
                .switchIfEmpty(
                        Mono.error(() -> new LeaseLostException("the lease on " + lease.resource() + " has ended")))
                .then();
    }

    /** Ends a lease, if it has not ended. No write under it lands afterwards. */
    public Mono<Void> release(Lease lease) {
        return database.run("DELETE FROM lease WHERE epoch = $1", lease.epoch());
    }

    /** Deletes leases that expired long ago. */
    public Mono<Void> collectGarbage() {
        return database.run("DELETE FROM lease WHERE expires_at < clock_timestamp() - interval '1 hour'");
    }
}
