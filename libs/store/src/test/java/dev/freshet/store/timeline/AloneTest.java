package dev.freshet.store.timeline;

import static dev.freshet.store.Shop.MIRROR;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Shop;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.s3.BlobSettings;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a process that is alone knows from its own commits, against what another reads from the store. */
class AloneTest {
    private static final List<View> VIEWS = List.of(view(5, 4L), view(6, 5L), view(7, 4L, 6L));

    private final Shop shop = new Shop();
    private final Store alone = Store.openAlone(shop.database.url(), BlobSettings.IN_STORE);

    @AfterEach
    void close() {
        alone.close();
        shop.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itNeverKnowsMoreThanIsStoredNorGoesBackNorLeavesAViewWaiting(long seed) {
        Random random = new Random(seed);
        shop.start(ORDERS, delta(1));
        long created = shop.create(VIEWS.toArray(View[]::new)).time();
        VIEWS.forEach(view -> shop.store
                .collections()
                .startView(shop.lease, view.id(), created, delta(), Long.MAX_VALUE)
                .block());
        LogWriter log = alone.log().open(shop.lease, SOURCE.id()).block();

        Frontiers before = known();
        for (int step = 1; step <= 200; step++) {
            switch (random.nextInt(12)) {
                case 0, 1 -> log.append(Map.of(), new Boundary(step, step), "").block();
                case 2, 3, 4 -> apply(before, random.nextBoolean() ? step : 0);
                case 5 -> {
                    alone.timeline().take().block();
                    apply(before, step);
                }
                default -> step(VIEWS.get(random.nextInt(VIEWS.size())), before, random);
            }
            Frontiers after = known();
            check(before, after, shop.frontiers());
            before = after;
        }

        VIEWS.forEach(view -> stepTo(view, known(), known().readableThrough(view) + 1, Long.MAX_VALUE, true));
        assertThat(known()).isEqualTo(shop.frontiers());
        assertThat(known().collections().get(7L).upper()).isEqualTo(known().clock() + 1);
    }

    @Test
    void aReadSeesEveryCatalogTransactionAndMarkThatHasReturned() {
        Catalog base = alone.catalog().at(known().catalogTime()).block();
        Catalog next = alone.catalog()
                .commit(base, base.with(VIEWS.get(0)), List.of("CREATE"), "test")
                .block();
        assertThat(known().catalogTime()).isEqualTo(next.time());

        alone.marks().markDrifted(shop.lease, MIRROR.id()).block();
        assertThat(known().collections().get(MIRROR.id()).driftedAt()).isPositive();
    }

    private Frontiers known() {
        return alone.timeline().forRead().block();
    }

    private void apply(Frontiers frontiers, long id) {
        SourceFrontier log = frontiers.sources().get(SOURCE.id());
        SourceCommit commit = new SourceCommit(
                SOURCE.id(),
                log.applied(),
                log.loggedSequence(),
                Map.of(ORDERS.id(), id == 0 ? delta() : delta(id)),
                Set.of());
        alone.collections().commitSource(shop.lease, commit).block();
    }

    /** Takes a view past its next change or all the way, at times with a wake time. */
    private void step(View view, Frontiers frontiers, Random random) {
        long upper = random.nextBoolean()
                ? frontiers.readableThrough(view) + 1
                : Math.min(
                                frontiers.readableThrough(view),
                                frontiers.collections().get(view.id()).upper())
                        + 1;
        stepTo(view, frontiers, upper, random.nextInt(4) == 0 ? upper + 1 : Long.MAX_VALUE, random.nextBoolean());
    }

    private void stepTo(View view, Frontiers frontiers, long upper, long wakeTime, boolean changes) {
        long lower = frontiers.collections().get(view.id()).upper();
        if (lower < upper) {
            // An owner changes its view only where the store has held it.
            long held = shop.frontier(view).upper();
            List<TimedDelta> deltas = changes && held < upper ? List.of(new TimedDelta(held, delta(1))) : List.of();
            alone.collections()
                    .commitView(shop.lease, view.id(), lower, deltas, upper, wakeTime)
                    .block();
        }
    }

    private static void check(Frontiers before, Frontiers after, Frontiers stored) {
        assertThat(after.clock()).isEqualTo(stored.clock());
        assertThat(after.sources()).isEqualTo(stored.sources());
        after.collections().forEach((id, frontier) -> {
            assertThat(frontier.lastChange())
                    .isEqualTo(stored.collections().get(id).lastChange());
            assertThat(frontier.upper())
                    .isBetween(
                            before.collections().get(id).upper(),
                            stored.collections().get(id).upper());
        });
    }
}
