package dev.freshet.store;

import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.TERM;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static dev.freshet.store.Shop.largeDelta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class StoreTest {
    @Test
    void fiveProcessesStartingAtOnceShareOneIdentity() {
        String url = TestPostgres.shared().newDatabase().url();
        List<UUID> identities = Flux.range(0, 5)
                .flatMap(index -> Mono.fromCallable(() -> {
                            try (Store store = Store.open(url)) {
                                return store.identity();
                            }
                        })
                        .subscribeOn(Schedulers.boundedElastic()))
                .collectList()
                .block();
        assertThat(identities).hasSize(5).containsOnly(identities.get(0));
    }

    @Test
    void refusesAStoreFromANewerVersion() {
        try (Shop shop = new Shop()) {
            shop.database.execute("UPDATE freshet.schema_history SET version = '9999' WHERE version = '1'");
            assertThatThrownBy(() -> Store.open(shop.database.url()))
                    .satisfies(failure(ErrorCode.UNSUPPORTED, "newer Freshet", "9999"));
        }
    }

    @Test
    void saysWhyItCannotConnect() throws IOException {
        TestDatabase database = TestPostgres.shared().newDatabase();
        assertThatThrownBy(() -> Store.open(database.url(database.user(), "hunter2")))
                .satisfies(failure(ErrorCode.STORE_UNAVAILABLE, "password authentication failed", "Check the user"))
                .hasMessageNotContaining("hunter2");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThatThrownBy(() -> Store.open("postgresql://app:hunter2@127.0.0.1:" + port + "/store"))
                .satisfies(failure(ErrorCode.STORE_UNAVAILABLE, "refused", "running at 127.0.0.1:" + port))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void needsOnlyTheRightToCreateASchema() {
        TestDatabase database = TestPostgres.shared().newDatabase();
        String role = database.name() + "_owner";
        database.execute("CREATE ROLE " + role + " LOGIN PASSWORD 'secret'");
        assertThatThrownBy(() -> Store.open(database.url(role, "secret")))
                .satisfies(failure(ErrorCode.STORE_UNAVAILABLE, "permission denied", "needs CREATE"));
        database.execute("GRANT CREATE ON DATABASE " + database.name() + " TO " + role);
        try (Store store = Store.open(database.url(role, "secret"))) {
            assertThat(store.leases().acquire("one", TERM).block()).isNotNull();
            assertThat(store.leases().acquire("one", TERM).block()).isNull();
        }
    }

    @Test
    void commitsDurablyWhateverTheDatabaseDefaultsAre() {
        TestDatabase database = TestPostgres.shared().newDatabase();
        database.execute("ALTER DATABASE " + database.name() + " SET synchronous_commit = off");
        database.execute("ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable");
        try (Database pool = new Database(PostgresUrl.parse(database.url()))) {
            String sql = "SELECT current_setting('synchronous_commit') || ', ' || current_setting($1) AS settings";
            assertThat(pool.row(sql, row -> row.text("settings"), "transaction_isolation")
                            .block())
                    .isEqualTo("on, read committed");
        }
    }

    @Test
    void goesOnAfterItsConnectionsAreCut() {
        try (Shop shop = new Shop()) {
            shop.start(ORDERS, delta(1));
            AtomicLong seen = new AtomicLong();
            Disposable updates = shop.store.timeline().updates().subscribe(frontiers -> seen.set(frontiers.clock()));
            shop.database.execute("""
                    SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
                    WHERE datname = current_database() AND application_name = 'freshet'""");

            long time = shop.change(delta(2));

            await().until(() -> seen.get() == time);
            updates.dispose();
            await().untilAsserted(() -> assertThat(shop.database.value("""
                            SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                            WHERE locktype = 'advisory' AND datname = current_database()""")).isEqualTo("1"));
        }
    }

    @Test
    void aWriteWhoseAnswerIsLostLandsOnce() {
        try (Shop shop = new Shop();
                FaultyProxy proxy = new FaultyProxy(shop.database);
                Store store = Store.open(proxy.url(shop.database.url()) + "?sslmode=disable")) {
            proxy.loseAnswerTo("acquire_lease");
            Lease lease = store.leases().acquire("lossy", TERM).block();

            View view = view(5, ORDERS.id());
            Catalog base = store.catalog().current().block();
            proxy.loseAnswerTo("commit_catalog");
            Catalog catalog = store.catalog()
                    .commit(base, base.with(view), List.of("VIEW"), "test")
                    .block();

            LogWriter log = store.log().open(lease, SOURCE.id()).block();
            proxy.loseAnswerTo("append_log");
            long sequence = log.append(Map.of(), new Boundary(100, 1), "").block();

            proxy.loseAnswerTo("commit_source");
            SourceCommit commit = new SourceCommit(
                    SOURCE.id(), shop.cursor(), sequence, Map.of(ORDERS.id(), largeDelta(50_000)), Set.of(ORDERS.id()));
            Cursor cursor = store.collections().commitSource(lease, commit).block();

            proxy.loseAnswerTo("commit_view");
            store.collections()
                    .startView(lease, view.id(), cursor.time(), delta(7), Long.MAX_VALUE)
                    .block();

            assertThat(proxy.strikes()).isEqualTo(5);
            assertThat(shop.frontiers().catalogTime()).isEqualTo(catalog.time());
            assertThat(store.catalog().commands().block()).hasSize(2);
            assertThat(shop.cursor())
                    .isEqualTo(cursor)
                    .isEqualTo(new Cursor(1, 100, shop.frontiers().clock()));
            assertThat(shop.statistics(ORDERS).rowCount()).isEqualTo(50_000);
            assertThat(shop.contents(view, cursor.time())).isEqualTo(Map.of(7L, 1L));
        }
    }
}
