package dev.freshet.catalog.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import dev.freshet.store.catalog.LoggedCommand;
import dev.freshet.store.lease.Lease;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class CatalogServiceTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String SLOW_SOURCE =
            "CREATE SOURCE slow FROM POSTGRES 'postgresql://app:hunter2@slow/shop' FOR TABLES (orders)";

    private final TestDatabase database = TestPostgres.shared().newDatabase();
    private final Store store = Store.open(database.url());
    private final FakeIngest ingest = new FakeIngest();
    private final SecretCipher cipher = new SecretCipher("a key of enough length");
    private final CatalogApi service =
            new CatalogService(store, ingest, new NoPlugins(), cipher, new SecretFiles(null), new FlinkCluster(null));

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void stagesATwinOnAMirrorOfItsOwnAndRemovesBoth() {
        UpstreamTable table =
                new UpstreamTable("1", "public", "t", List.of(new UpstreamColumn("1", "id", Type.BIGINT)), List.of(0));
        Subsource original = new Subsource(
                3,
                new QualifiedName("public", "t"),
                1,
                2,
                List.of(new Field("id", Type.BIGINT)),
                List.of("1"),
                List.of(0));
        Catalog draft = Catalog.EMPTY
                .with(new Source(1, "shop", SourceKind.POSTGRES, "postgresql://app@db/shop", null, false))
                .with(new Mirror(2, 1, table))
                .with(original);
        Catalog before =
                store.catalog().commit(Catalog.EMPTY, draft, List.of(), "test").block();

        CatalogApi.Twin twin = service.stageTwin(new CatalogApi.TwinRequest(3, Duration.ofMinutes(1)))
                .block();
        Catalog during = store.catalog().current().block();
        assertThat(during.live().entries()).isEqualTo(before.entries());
        assertThat(during.get(Subsource.class, twin.id())).isEqualTo(original.twin(5, 4));

        service.removeTwin(twin).block();
        assertThat(store.catalog().current().block().entries()).isEqualTo(before.entries());
        assertThat(store.catalog().commands().block()).isEmpty();
    }

    @Test
    void statementsTakeEffectAtOneTimeAndAreLogged() {
        Result result = run("""
                CREATE SOURCE shop FROM POSTGRES 'postgresql://app:hunter2@db/shop' FOR TABLES (orders);
                CREATE SCHEMA IF NOT EXISTS public;
                create subsource ids as select id from shop.public.orders""").block();

        assertThat(catalog().entries()).hasSize(5).allMatch(entry -> entry.changedAt() == result.time());
        assertThat(store.catalog().commands().block())
                .containsExactly(
                        new LoggedCommand(
                                result.time(),
                                "ada",
                                "CREATE SOURCE shop FROM POSTGRES 'postgresql://app@db/shop'"
                                        + " WITH (password = SECRET shop_password) FOR TABLES (orders)"),
                        new LoggedCommand(
                                result.time(), "ada", "CREATE SUBSOURCE ids AS SELECT id FROM shop.public.orders"));
        // Both statements need the same description, which is asked for once.
        assertThat(ingest.requests).singleElement().satisfies(request -> {
            assertThat(cipher.open(request.options().password())).isEqualTo("hunter2");
            assertThat(request.sourceId()).isNull();
        });

        run("CREATE SUBSOURCE more AS SELECT * FROM shop.public.orders").block();
        assertThat(ingest.requests.get(1).sourceId())
                .isEqualTo(catalog().source("shop").orElseThrow().id());
    }

    @Test
    void aFailureADryRunAndANetNothingAllWriteNothing() {
        long time = run("CREATE SCHEMA kept").block().time();

        assertThatThrownBy(
                        run("DROP SCHEMA kept; CREATE SOURCE s FROM POSTGRES 'postgresql://db' FOR TABLES (gone)")
                                ::block)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        failure -> assertThat(failure.position()).isEqualTo(19))
                .hasMessageContaining("public.gone");
        assertThat(service.execute(new Request("DROP SCHEMA kept", true, PATIENCE, "ada"))
                        .block()
                        .rows())
                .containsExactly(List.of("drop schema \"kept\""));
        assertThat(run("CREATE SCHEMA a; DROP SCHEMA a; SHOW CREATE ALL").block())
                .isEqualTo(new Result(time, List.of("statement"), List.of(List.of("CREATE SCHEMA kept")), List.of()));

        assertThat(catalog().time()).isEqualTo(time);
        assertThat(store.catalog().commands().block()).hasSize(1);
    }

    @Test
    void aSlowUpstreamHoldsUpNobodyAndIsNotAskedAgain() {
        CompletableFuture<Result> slow = run(SLOW_SOURCE).toFuture();
        awaitUpstreamCall();

        long earlier = run("CREATE SCHEMA meanwhile").block().time();
        ingest.release();

        assertThat(slow.join().time()).isGreaterThan(earlier);
        assertThat(catalog().hasSchema("meanwhile")).isTrue();
        assertThat(catalog().source("slow")).isPresent();
        assertThat(ingest.requests).hasSize(1);
    }

    @Test
    void aNameTakenMeanwhileIsRefused() {
        CompletableFuture<Result> slow = run(SLOW_SOURCE).toFuture();
        awaitUpstreamCall();

        run("CREATE SOURCE quick FROM POSTGRES 'postgresql://db' FOR TABLES (orders)")
                .block();
        ingest.release();

        assertThatThrownBy(slow::join).hasMessageContaining("subsource \"orders\" has that name");
        assertThat(catalog().source("slow")).isEmpty();
    }

    @Test
    void aSecretReplacedMeanwhileIsCheckedAgainstTheUpstream() {
        run("CREATE SECRET key AS 'old'").block();
        CompletableFuture<Result> slow =
                run("CREATE SOURCE slow FROM POSTGRES 'postgresql://slow' WITH (password = SECRET key)")
                        .toFuture();
        awaitUpstreamCall();

        run("DROP SECRET key; CREATE SECRET key AS 'new'").block();
        ingest.release();
        slow.join();

        assertThat(ingest.requests)
                .map(request -> cipher.open(request.options().password()))
                .containsExactly("old", "new");
    }

    @Test
    void aTimeoutStopsTheUpstreamCallAndChangesNothing() {
        assertThatThrownBy(service.execute(new Request(SLOW_SOURCE, false, Duration.ofSeconds(1), "ada"))::block)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        failure -> assertThat(failure.code()).isEqualTo(ErrorCode.TIMEOUT))
                .hasMessageContaining("nothing was changed");

        await().atMost(PATIENCE).until(() -> ingest.cancellations.get() == ingest.requests.size());
        ingest.release();
        run("CREATE SCHEMA later").block();
        assertThat(catalog().all(CatalogObject.class)).hasSize(1);
    }

    @Test
    void aRequestThatTimesOutInTheQueueNeverCommits() throws SQLException {
        CompletableFuture<Result> first;
        try (Connection blocker = database.connect();
                Statement statement = blocker.createStatement()) {
            statement.execute("BEGIN; SELECT FROM freshet.clock FOR UPDATE");
            first = run("CREATE SCHEMA first").toFuture();
            await().atMost(PATIENCE).until(() -> !database.rows("""
                            SELECT FROM pg_stat_activity
                            WHERE datname = current_database() AND wait_event_type = 'Lock'""").isEmpty());

            assertThatThrownBy(service.execute(
                            new Request("CREATE SCHEMA second", false, Duration.ofMillis(300), "ada"))::block)
                    .hasMessageContaining("timed out after 0.3 s");
        }
        first.join();
        run("CREATE SCHEMA third").block();

        assertThat(catalog().all(Schema.class)).map(Schema::name).containsExactly("first", "third");
    }

    @Test
    void replicasThatRaceLoseNothingAndDoubleNothing() {
        try (Store otherStore = Store.open(database.url())) {
            List<CatalogApi> replicas = List.of(
                    service,
                    new CatalogService(
                            otherStore,
                            ingest,
                            new NoPlugins(),
                            cipher,
                            new SecretFiles(null),
                            new FlinkCluster(null)));

            List<Result> results = Flux.range(0, 40)
                    .flatMap(i -> replicas.get(i % 2)
                            .execute(new Request(
                                    "CREATE SCHEMA s" + i + "; CREATE SCHEMA IF NOT EXISTS shared",
                                    false,
                                    PATIENCE,
                                    "ada")))
                    .collectList()
                    .block();

            assertThat(results).map(Result::time).hasSize(40).doesNotHaveDuplicates();
            assertThat(results).filteredOn(result -> result.notices().isEmpty()).hasSize(1);
            assertThat(catalog().all(Schema.class)).hasSize(41);
        }
    }

    @Test
    void aReplacementThatNeverLoadsHoldsUpNobodyAndGoesWithItsClient() {
        run("CREATE MATERIALIZED VIEW v AS SELECT 1").block();
        List<View> before = catalog().all(View.class);
        Disposable client =
                run("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT 2").subscribe();
        await().atMost(PATIENCE).until(() -> catalog().all(View.class).size() == 2);

        run("CREATE SCHEMA meanwhile").block();
        client.dispose();

        await().atMost(PATIENCE).until(() -> catalog().all(View.class).equals(before));
        assertThat(store.catalog().commands().block()).hasSize(2);
    }

    @Test
    void aReplacementIsStagedAgainForANewDependentAndRefusedIfItFails() {
        run("CREATE MATERIALIZED VIEW v AS SELECT 1 AS n").block();
        CompletableFuture<Result> replacing =
                run("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT 2 AS n").toFuture();
        await().atMost(PATIENCE).until(() -> catalog().all(View.class).size() == 2);
        View first = catalog().all(View.class).get(1);
        run("CREATE MATERIALIZED VIEW late AS SELECT n FROM v").block();
        Lease lease = store.leases().acquire("views", PATIENCE).block();

        store.collections()
                .startView(
                        lease,
                        first.id(),
                        catalog().time(),
                        Delta.empty(RowOrder.of(first.types(), first.key())),
                        Long.MAX_VALUE)
                .block();
        await().atMost(PATIENCE).until(() -> catalog().all(View.class).size() == 4);
        store.collections()
                .failView(
                        lease,
                        catalog().all(View.class).get(3).id(),
                        new FreshetException(ErrorCode.TOO_LARGE, "no memory"))
                .block();

        assertThatThrownBy(replacing::join).hasMessageContainingAll("view \"late\"", "no memory");
        await().atMost(PATIENCE).until(() -> catalog().entries().stream().allMatch(Catalog.Entry::isLive));
        assertThat(catalog().all(View.class)).map(View::query).containsExactly("SELECT 1 AS n", "SELECT n FROM v");
    }

    private Mono<Result> run(String sql) {
        return service.execute(new Request(sql, false, PATIENCE, "ada"));
    }

    private Catalog catalog() {
        return store.catalog().current().block();
    }

    private void awaitUpstreamCall() {
        await().atMost(PATIENCE).until(() -> !ingest.requests.isEmpty());
    }
}
