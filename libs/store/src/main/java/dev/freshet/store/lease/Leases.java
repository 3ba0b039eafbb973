package dev.freshet.store.lease;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.database.SharedCall;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import reactor.core.publisher.Mono;

/** Takes, renews and gives up this process's leases. Terms run on the store's clock. */
public final class Leases {
    /** A row that is locked is being taken over or released, and to wait for that would hold up the others. */
    private static final String RENEW = """
            WITH renewed AS (
                UPDATE lease SET expires_at = clock_timestamp() + due.millis * interval '1 millisecond'
                FROM unnest($1::bigint[], $2::bigint[]) due(epoch, millis)
                WHERE lease.epoch = due.epoch AND due.epoch = ANY (ARRAY(
                    SELECT epoch FROM lease WHERE epoch = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED)))
            SELECT epoch FROM lease WHERE epoch = ANY ($1)""";

    private record Renewal(long epoch, long millis) {}

    private final Database database;
    private final long holder;
    private final Queue<Renewal> due = new ConcurrentLinkedQueue<>();

    /** Gives the epochs that have not ended. */
    private final SharedCall<Set<Long>> renewals;

    public Leases(Database database, long holder) {
        this.database = database;
        this.holder = holder;
        renewals = new SharedCall<>(this::renewDue, database.workers());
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

    /**
     * Extends a lease to {@code term} from now, or fails with {@link LeaseLostException}. Renewals that are asked for
     * together share a commit.
     */
    public Mono<Void> renew(Lease lease, Duration term) {
        return Mono.using(
                () -> {
                    Renewal renewal = new Renewal(lease.epoch(), term.toMillis());
                    due.add(renewal);
                    return renewal;
                },
                renewal -> renewals.result()
                        .flatMap(held -> held.contains(lease.epoch())
                                ? Mono.empty()
                                : Mono.error(
                                        new LeaseLostException("the lease on " + lease.resource() + " has ended"))),
                due::remove);
    }

    /** Fails with {@link LeaseLostException} if a lease has ended. Any process may ask. */
    public Mono<Void> check(Lease lease) {
        return database.run("SELECT hold_lease($1)", lease.epoch());
    }

    /** Ends a lease, if it has not ended. No write under it lands afterwards. */
    public Mono<Void> release(Lease lease) {
        return database.run("DELETE FROM lease WHERE epoch = $1", lease.epoch());
    }

    /** Deletes leases that expired long ago. */
    public Mono<Void> collectGarbage() {
        return database.run("DELETE FROM lease WHERE expires_at < clock_timestamp() - interval '1 hour'");
    }

    private Mono<Set<Long>> renewDue() {
        List<Renewal> all = List.copyOf(due);
        return database.rows(
                        RENEW,
                        row -> row.number("epoch"),
                        all.stream().map(Renewal::epoch).toArray(Long[]::new),
                        all.stream().map(Renewal::millis).toArray(Long[]::new))
                .map(Set::copyOf);
    }
}
