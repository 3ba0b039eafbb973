package dev.freshet.catalog.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.type.Type;
import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import dev.freshet.store.catalog.LoggedCommand;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

/** Two replicas repair one store, for which nothing else runs. */
class RepairsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final UpstreamColumn ID = new UpstreamColumn("1", "id", Type.INTEGER);
    private static final UpstreamColumn NOTE = new UpstreamColumn("2", "note", Type.TEXT);

    private final Store store = Store.open(TestPostgres.shared().newDatabase().url());
    private final FakeIngest ingest = new FakeIngest();
    private final SecretCipher cipher = new SecretCipher("a key of enough length");
    private final CatalogService service =
            new CatalogService(store, ingest, new NoPlugins(), cipher, new SecretFiles(null), new FlinkCluster(null));
    private final List<Upkeep> replicas = Stream.generate(
                    () -> new Upkeep(store, new Repairs(store, ingest), new Failovers(store, service), PATIENCE))
            .limit(2)
            .toList();

    @BeforeEach
    void follow() {
        upstreamHas("7", "items", ID, NOTE);
        run("""
                CREATE SOURCE shop FROM POSTGRES 'postgresql://app:old@db/shop' FOR TABLES (items);
                CREATE SUBSOURCE ids AS SELECT id FROM shop.public.items;
                CREATE MATERIALIZED VIEW notes AS SELECT note FROM items""");
        replicas.forEach(Upkeep::start);
    }

    @AfterEach
    void close() {
        replicas.forEach(Upkeep::stop);
        store.close();
    }

    @Test
    void aResyncMovesSubsourcesInPlaceToOneSuccessor() {
        Catalog before = catalog();
        Subsource items = subsource("items");
        upstreamHas(
                "7", "goods", new UpstreamColumn("1", "code", Type.BIGINT), new UpstreamColumn("3", "note", Type.TEXT));

        run("ALTER SOURCE shop RESYNC");

        await().atMost(PATIENCE)
                .until(() -> catalog().find(Mirror.class, items.mirrorId()).isEmpty());
        assertThat(catalog().all(Mirror.class)).singleElement().satisfies(mirror -> {
            assertThat(subsource("items")).isEqualTo(items.movedTo(mirror.id(), List.of("1", "3")));
            assertThat(subsource("ids").mirrorId()).isEqualTo(mirror.id());
        });
        assertThat(catalog().all(View.class)).isEqualTo(before.all(View.class));
        assertThat(store.catalog().at(Long.MAX_VALUE).block().changedAt(items.id()))
                .isEqualTo(catalog().changedAt(items.id()))
                .isEqualTo(before.changedAt(items.id()));
        assertThat(run("SHOW CREATE SUBSOURCE ids").rows())
                .containsExactly(List.of("CREATE SUBSOURCE ids AS SELECT code::integer AS id FROM shop.public.goods"));
        assertThat(store.catalog().commands().block())
                .map(LoggedCommand::statement)
                .endsWith(
                        "ALTER SOURCE shop RESYNC",
                        "-- subsource \"items\" resyncs: a resync was asked for",
                        "-- subsource \"ids\" resyncs: a resync was asked for");
    }

    @Test
    void aLostColumnBreaksOnlyItsReadersUntilItIsBack() {
        upstreamHas("7", "items", ID);
        run("ALTER SOURCE shop RESYNC");

        await().atMost(PATIENCE).until(() -> subsource("items").broken() != null);
        assertThat(subsource("items").broken())
                .isEqualTo("column \"note\" was dropped from upstream table \"public.items\"");
        assertThat(subsource("ids").broken()).isNull();
        assertThatThrownBy(() -> run("CREATE OR REPLACE MATERIALIZED VIEW notes AS SELECT id FROM items"))
                .hasMessageContainingAll("cannot be computed", "was dropped");

        upstreamHas("7", "items", ID, new UpstreamColumn("5", "note", Type.TEXT));

        await().atMost(PATIENCE).until(() -> subsource("items").broken() == null);
        assertThat(subsource("items").mirrorId()).isEqualTo(subsource("ids").mirrorId());
    }

    @Test
    void aResyncHealsBeforeItAnswersAndMatchesAnotherTableByNames() {
        ingest.tables.clear();
        run("ALTER SOURCE shop RESYNC");
        await().atMost(PATIENCE).until(() -> subsource("ids").broken() != null);
        replicas.forEach(Upkeep::stop);
        upstreamHas(
                "8", "items", new UpstreamColumn("2", "id", Type.INTEGER), new UpstreamColumn("1", "note", Type.TEXT));

        run("ALTER SOURCE shop RESYNC");

        assertThat(subsource("items").broken()).isNull();
        assertThat(subsource("items").upstreamColumns()).containsExactly("2", "1");
    }

    @Test
    void aNewAddressIsCheckedFirstAndTheOldOneCleaned() {
        assertThat(run("ALTER SOURCE shop SET URL 'postgresql://app:new@gone/shop'")
                        .notices())
                .isEmpty();
        assertThat(run("ALTER SOURCE shop SET URL 'postgresql://app@standby/shop'")
                        .notices())
                .singleElement()
                .asString()
                .contains("app@gone", "could not be cleaned");
        ingest.tables.clear();
        assertThatThrownBy(() -> run("ALTER SOURCE shop SET URL 'postgresql://app:wrong@standby/other'"))
                .hasMessageContaining("none of its tables");

        assertThat(ingest.left).containsExactly("postgresql://app@db/shop");
        assertThat(catalog().source("shop").orElseThrow().url()).isEqualTo("postgresql://app@standby/shop");
        assertThat(catalog().all(Secret.class))
                .map(secret -> cipher.open(secret.sealed()))
                .containsExactly("new");
        assertThat(store.catalog().commands().block())
                .map(LoggedCommand::statement)
                .contains("ALTER SOURCE shop SET URL 'postgresql://app@gone/shop'");
    }

    @Test
    void aTableIsDroppedOnlyFromItsOwnSource() {
        run("CREATE SOURCE other FROM POSTGRES 'postgresql://db/other'; ALTER SOURCE other ADD TABLE items AS theirs");

        assertThatThrownBy(() -> run("ALTER SOURCE shop DROP TABLE theirs"))
                .hasMessage("source \"shop\" has no subsource \"theirs\"");
        assertThatThrownBy(() -> run("ALTER SOURCE shop DROP TABLE items")).hasMessageContaining("CASCADE");
        run("ALTER SOURCE other DROP TABLE theirs");

        await().atMost(PATIENCE).until(() -> catalog().all(Mirror.class).size() == 1);
    }

    @Test
    void aReplacementIsStagedAgainWhenItsMirrorGoesStale() {
        upstreamHas("9", "fresh", ID);
        assertStagedAgain(
                "ALTER SOURCE shop ADD TABLE fresh; CREATE OR REPLACE MATERIALIZED VIEW notes AS TABLE fresh",
                () -> run("ALTER SOURCE shop RESYNC"));
    }

    @Test
    void aReplacementIsStagedAgainWhenAnEnumThatItReadsGrows() {
        upstreamHas("9", "moods", ID, mood("sad"));
        run("ALTER SOURCE shop ADD TABLE moods");
        assertStagedAgain("CREATE OR REPLACE MATERIALIZED VIEW notes AS SELECT count(DISTINCT mood) FROM moods", () -> {
            upstreamHas("9", "moods", ID, mood("sad", "glad"));
            run("ALTER SOURCE shop RESYNC");
        });
    }

    private void assertStagedAgain(String sql, Runnable change) {
        Disposable request =
                service.execute(new Request(sql, false, PATIENCE, "ada")).subscribe();
        await().atMost(PATIENCE).until(() -> !stagedIds().isEmpty());
        List<Long> first = stagedIds();

        change.run();

        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(stagedIds()).hasSameSizeAs(first).doesNotContainAnyElementsOf(first));
        request.dispose();
    }

    private static UpstreamColumn mood(String... labels) {
        return new UpstreamColumn("2", "mood", Type.enumOf("mood", List.of(labels)));
    }

    private List<Long> stagedIds() {
        return catalog().entries().stream()
                .filter(entry -> entry.phase() instanceof Phase.Staged)
                .map(Catalog.Entry::id)
                .toList();
    }

    private void upstreamHas(String id, String name, UpstreamColumn... columns) {
        ingest.tables.add(0, FakeIngest.table(id, "public", name, List.of(0), columns));
    }

    private Subsource subsource(String name) {
        return (Subsource) catalog().relation(new QualifiedName("public", name)).orElseThrow();
    }

    private Catalog catalog() {
        return store.catalog().current().block();
    }

    private Result run(String sql) {
        return service.execute(new Request(sql, false, PATIENCE, "ada")).block();
    }
}
