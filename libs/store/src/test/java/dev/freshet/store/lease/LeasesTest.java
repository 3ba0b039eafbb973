package dev.freshet.store.lease;

import static dev.freshet.store.Shop.MIRROR;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.TERM;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.Shop;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import dev.freshet.store.source.SnapshotWriter;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class LeasesTest {
    private final Shop shop = new Shop();
    private final Store other = Store.open(shop.database.url());

    @AfterEach
    void close() {
        other.close();
        shop.close();
    }

    @Test
    void aLiveHolderKeepsItsLeaseUntilItLetsGo() {
        assertThat(other.leases().acquire("shop", TERM).block()).isNull();
        shop.store.leases().renew(shop.lease, TERM).block();
        shop.store.leases().release(shop.lease).block();

        List<Lease> winners = Flux.range(0, 8)
                .flatMap(index -> other.leases().acquire("shop", TERM))
                .collectList()
                .block();

        assertThat(winners).singleElement().matches(lease -> lease.epoch() > shop.lease.epoch());
    }

    @Test
    void theLeaseOfAHolderWhoseConnectionEndedIsTakenBeforeItExpires() {
        shop.store.close();
        await().until(() -> other.leases().acquire("shop", TERM).block() != null);
    }

    @Test
    void aHolderThatWasPausedPastItsTermWritesNothing() {
        Store store = shop.store;
        Lease old = shop.lease;
        shop.create(view(5, ORDERS.id()));
        long time = shop.start(ORDERS, delta(1));
        LogWriter log = store.log().open(old, SOURCE.id()).block();
        SnapshotWriter snapshot = store.snapshots().begin(old, MIRROR, 0).block();
        FreshetException error = new FreshetException(ErrorCode.UPSTREAM_CHANGED, "gone");
        store.leases().renew(old, Duration.ZERO).block();
        assertThat(other.leases().acquire("shop", TERM).block()).isNotNull();
        Frontiers before = shop.frontiers();

        assertThat(List.<Mono<?>>of(
                        store.leases().renew(old, TERM),
                        store.collections()
                                .commitSource(
                                        old,
                                        new SourceCommit(
                                                SOURCE.id(),
                                                shop.cursor(),
                                                0,
                                                Map.of(ORDERS.id(), delta(2)),
                                                Set.of())),
                        store.collections().startView(old, 5, time, delta(1), Long.MAX_VALUE),
                        store.log().open(old, SOURCE.id()),
                        log.append(Map.of(), new Boundary(1, 1), ""),
                        store.snapshots().begin(old, MIRROR, 0),
                        snapshot.finish(1),
                        snapshot.append(delta(1).rows().batches()),
                        store.marks().markStale(old, MIRROR.id(), error),
                        store.statuses().reportRetainedLog(old, SOURCE.id(), 1),
                        store.statuses().reportFailure(old, SOURCE.id(), SourceStatus.Stage.INGEST, error)))
                .allSatisfy(write -> assertThatThrownBy(write::block).isInstanceOf(LeaseLostException.class));
        store.leases().release(old).block();

        assertThat(shop.frontiers()).isEqualTo(before);
        assertThat(store.leases().acquire("shop", TERM).block()).isNull();
    }

    @Test
    void aTakeoverWaitsForTheWriteInFlightAndARenewalDoesNot() throws SQLException {
        long started = shop.start(ORDERS, delta(1));
        SourceCommit commit = new SourceCommit(SOURCE.id(), shop.cursor(), 0, Map.of(ORDERS.id(), delta(2)), Set.of());
        try (Connection blocker = shop.database.connect();
                Statement statement = blocker.createStatement()) {
            statement.execute("BEGIN; SELECT FROM freshet.clock FOR UPDATE");
            CompletableFuture<Cursor> write =
                    shop.store.collections().commitSource(shop.lease, commit).toFuture();
            awaitWaiters(1);
            shop.store.leases().renew(shop.lease, Duration.ZERO).block();
            CompletableFuture<Frontiers> seenByNewHolder = other.leases()
                    .acquire("shop", TERM)
                    .flatMap(lease -> other.timeline().fresh())
                    .toFuture();
            awaitWaiters(2);
            statement.execute("COMMIT");

            assertThat(seenByNewHolder.join().clock())
                    .isEqualTo(write.join().time())
                    .isGreaterThan(started);
        }
    }

    private void awaitWaiters(int count) {
        await().until(() -> String.valueOf(count).equals(shop.database.value("""
                SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'""")));
    }

    @Test
    void aLostOrLockedLeaseHoldsUpNoOtherRenewal() throws Exception {
        Leases leases = shop.store.leases();
        Lease lost = leases.acquire("lost", TERM).block();
        Lease locked = leases.acquire("locked", TERM).block();
        Lease expired = leases.acquire("expired", Duration.ZERO).block();
        leases.release(lost).block();

        try (Connection connection = shop.database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("SELECT FROM freshet.lease WHERE resource = 'locked' FOR UPDATE");

            assertThat(Flux.just(shop.lease, lost, locked, expired)
                            .flatMapSequential(lease -> leases.renew(lease, TERM)
                                    .thenReturn(true)
                                    .onErrorReturn(LeaseLostException.class, false))
                            .collectList()
                            .block())
                    .containsExactly(true, false, true, true);
        }
        assertThat(other.leases().acquire("expired", TERM).block()).isNull();
    }
}
