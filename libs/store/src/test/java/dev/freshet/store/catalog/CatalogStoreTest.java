package dev.freshet.store.catalog;

import static dev.freshet.store.Shop.MIRROR;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SECRET;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.largeDelta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Shop;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

class CatalogStoreTest {
    private final Shop shop = new Shop();
    private final CatalogStore catalog = shop.store.catalog();

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void forgetsTheCatalogsThatNoReadCanNameButNotTheCommandLog() {
        CatalogStore catalogs = shop.store.catalog();
        shop.start(Shop.ORDERS, Shop.delta(1));
        Catalog withView = shop.create(Shop.view(5, 4L));
        Catalog swept = catalogs.commit(withView, withView.without(5), List.of(), "upkeep")
                .block();
        Catalog last = shop.create(Shop.subsource(6, "later"));
        List<LoggedCommand> commands = catalogs.commands().block();
        shop.database.execute("UPDATE freshet.clock SET time = time + 7200000000");

        shop.store.collectGarbage().block();
        assertThat(catalogs.at(withView.time()).block().entries()).isEqualTo(withView.entries());

        shop.store.timeline().advanceSince(Duration.ZERO).block();
        shop.store.collectGarbage().block();
        assertThat(catalogs.at(swept.time()).block()).isSameAs(Catalog.EMPTY);
        assertThatThrownBy(() -> catalogs.asOf(swept.time()).block()).hasMessageContaining("since is " + last.time());
        assertThat(catalogs.asOf(last.time() + 1).block().entries()).isEqualTo(last.entries());
        assertThat(shop.count("catalog_record")).isEqualTo(last.entries().size());
        assertThat(shop.count("catalog_transaction")).isEqualTo(commands.size());
        assertThat(catalogs.commands().block()).isEqualTo(commands);
    }

    @Test
    void anAliasKeepsItsOldDefinitionsForAsLongAsItExists() {
        QualifiedName name = new QualifiedName("public", "latest");
        Alias first = new Alias(6, name, Target.one(new QualifiedName("public", "gone")), null, 0);
        Alias second = new Alias(6, name, Target.one(new QualifiedName("public", "orders")), first.target(), 0);
        shop.start(Shop.ORDERS, Shop.delta(1));
        Catalog created = shop.create(first);
        Catalog swapped = catalog.commit(created, created.with(second), List.of("swap"), "deploy")
                .block();

        forgetAllButThePresent();
        assertThat(catalog.aliasRecords(swapped.time()).block())
                .extracting(AliasRecord::alias, AliasRecord::time)
                .containsExactly(tuple(first, created.time()), tuple(second, swapped.time()));
        // What is kept as history must not make the name look readable at a forgotten time.
        assertThat(catalog.names(shop.store.timeline().fresh().block()).block().since(name))
                .isGreaterThanOrEqualTo(swapped.time());

        Catalog dropped = catalog.commit(swapped, swapped.without(6), List.of("drop"), "deploy")
                .block();
        forgetAllButThePresent();
        assertThat(catalog.aliasRecords(dropped.time()).block()).isEmpty();
    }

    private void forgetAllButThePresent() {
        shop.database.execute("UPDATE freshet.clock SET time = time + 7200000000");
        shop.tick();
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        shop.store.collectGarbage().block();
    }

    @Test
    void everyPastCatalogIsReadAsItWasCommitted() {
        Type moods = Type.arrayOf(Type.enumOf("mood", List.of("sad", "\"ok\" \u00e9")));
        List<Field> columns = List.of(new Field("moods", moods), new Field("total", Type.numeric(12, 2)));
        View view = new View(
                6,
                new QualifiedName("sales", "v"),
                List.of("a"),
                "SELECT '\\'",
                columns,
                List.of(),
                List.of(new View.Binding(new QualifiedName("sales", "t"), List.of(4L))));
        Index index = new Index(7, new QualifiedName("sales", "i"), 6, List.of(1));
        List<Catalog> history = List.of(
                catalog.current().block(),
                shop.create(new Schema(5, "sales"), view, index),
                shop.create(new Secret(1, "shop_password", "rotated")),
                shop.drop(index, view));

        try (Store other = Store.open(shop.database.url())) {
            Catalog before = Catalog.EMPTY;
            for (Catalog committed : history) {
                assertSame(other.catalog().at(committed.time() - 1).block(), before);
                assertSame(other.catalog().at(committed.time()).block(), committed);
                before = committed;
            }
            assertSame(other.catalog().current().block(), before);
            assertThat(before.nextId()).isEqualTo(8);
            assertThat(before.changedAt(1))
                    .as("redefined in place")
                    .isEqualTo(history.get(0).time());
            assertThat(before.changedAt(5)).isEqualTo(history.get(1).time());
        }
    }

    @Test
    void oneOfSeveralCommitsOnTheSameBaseWins() {
        Catalog base = catalog.current().block();
        List<Catalog> winners = Flux.range(0, 6)
                .flatMap(index -> catalog.commit(
                                base, base.with(new Schema(5, "s" + index)), List.of("first", "second"), "ann")
                        .onErrorComplete(ConflictException.class))
                .collectList()
                .block();

        assertThat(winners).hasSize(1);
        long time = winners.get(0).time();
        assertThat(catalog.commands().block())
                .containsExactly(
                        new LoggedCommand(base.time(), "test", "CREATE"),
                        new LoggedCommand(time, "ann", "first"),
                        new LoggedCommand(time, "ann", "second"));
    }

    @Test
    void updatesFollowAnotherProcess() {
        try (Store other = Store.open(shop.database.url())) {
            List<Long> times = new CopyOnWriteArrayList<>();
            Disposable updates = other.catalog().updates().subscribe(seen -> times.add(seen.time()));
            await().until(() -> times.size() == 1);
            shop.tick();
            long time = shop.create(new Schema(5, "sales")).time();
            await().untilAsserted(() -> assertThat(times).hasSize(2).endsWith(time));
            updates.dispose();
        }
    }

    @Test
    void aDroppedSourceLeavesOnlyWhatCleansItsUpstream() {
        shop.start(ORDERS, largeDelta(50_000));
        shop.store
                .log()
                .open(shop.lease, SOURCE.id())
                .block()
                .appendPiece(Map.of())
                .block();
        shop.store
                .snapshots()
                .begin(shop.lease, MIRROR, 0)
                .block()
                .append(delta(1).rows().batches())
                .block();

        long time = shop.drop(ORDERS, MIRROR, SOURCE, SECRET).time();
        shop.collectEverything();

        assertThat(shop.frontiers()).isEqualTo(new Frontiers(time, time, Map.of(), Map.of()));
        assertThat(List.of("batch", "blob", "loose_blob", "log_entry", "snapshot", "snapshot_piece", "source_status"))
                .allSatisfy(table -> assertThat(shop.count(table)).isZero());
        assertThat(catalog.retired().block())
                .containsExactly(new RetiredSource(SOURCE, SOURCE.options().map(id -> "sealed")));
        catalog.forget(SOURCE.id()).block();
        assertThat(catalog.retired().block()).isEmpty();
    }

    @Test
    void refusesADraftThatWouldMisreadWhatIsStored() {
        assertThatThrownBy(() -> shop.drop(MIRROR)).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> shop.create(view(4))).hasMessageContaining("belongs to something else");
        shop.drop(ORDERS);
        assertThatThrownBy(() -> shop.create(ORDERS)).hasMessageContaining("belongs to something else");
    }

    private static void assertSame(Catalog actual, Catalog expected) {
        assertThat(actual.time()).isEqualTo(expected.time());
        assertThat(actual.nextId()).isEqualTo(expected.nextId());
        assertThat(actual.entries()).isEqualTo(expected.entries());
    }
}
