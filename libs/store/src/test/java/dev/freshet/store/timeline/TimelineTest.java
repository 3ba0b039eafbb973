package dev.freshet.store.timeline;

import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Shop;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.database.ConflictException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

class TimelineTest {
    private final Shop shop = new Shop();
    private final Timeline timeline = shop.store.timeline();

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void aViewAdvancesWithNoWriteUntilAnInputChanges() {
        shop.start(ORDERS, delta(1));
        View inner = view(5, 4L);
        View outer = view(6, 5L, 4L);
        long created = shop.create(inner, outer).time();
        assertThat(shop.frontier(inner).started()).isFalse();
        shop.store
                .collections()
                .startView(shop.lease, 5, created, delta(), Long.MAX_VALUE)
                .block();
        shop.store
                .collections()
                .startView(shop.lease, 6, created, delta(), Long.MAX_VALUE)
                .block();
        long idle = shop.tick();
        assertThat(shop.frontier(outer).upper()).isEqualTo(idle + 1);

        long changed = shop.change(delta(2));
        long later = shop.tick();
        assertThat(shop.frontier(inner).upper()).isEqualTo(changed);
        shop.store
                .collections()
                .commitView(shop.lease, 5, idle + 1, List.of(), changed + 1, Long.MAX_VALUE)
                .block();
        assertThat(shop.frontier(inner).upper()).isEqualTo(later + 1);
        assertThat(shop.frontier(outer).upper()).isEqualTo(changed);
    }

    @Test
    void aViewWaitsForItsOwnerAtItsWakeTime() {
        shop.start(ORDERS, delta(1));
        View view = view(5, 4L);
        long created = shop.create(view).time();
        shop.store
                .collections()
                .startView(shop.lease, 5, created, delta(1), created + 3)
                .block();
        long now = shop.tick();
        assertThat(shop.frontier(view).upper()).isEqualTo(created + 3);

        List<TimedDelta> woken = List.of(new TimedDelta(created + 3, delta(2)));
        shop.store
                .collections()
                .commitView(shop.lease, 5, created + 1, woken, created + 4, Long.MAX_VALUE)
                .block();
        assertThat(shop.frontier(view).upper()).isEqualTo(now + 1);
    }

    @Test
    void sinceWaitsForRetentionAndForViews() {
        long started = shop.start(ORDERS, delta(1));
        View view = view(5, 4L);
        long created = shop.create(view).time();
        long changed = shop.change(delta(2));
        long now = shop.tick();

        timeline.advanceSince(Duration.ofHours(1)).block();
        assertThat(shop.frontier(ORDERS).since()).isEqualTo(started);
        timeline.advanceSince(Duration.ZERO).block();
        assertThat(shop.frontier(ORDERS).since()).isEqualTo(created);
        shop.store
                .collections()
                .startView(shop.lease, 5, created, delta(1), Long.MAX_VALUE)
                .block();
        timeline.advanceSince(Duration.ZERO).block();
        assertThat(shop.frontier(ORDERS).since())
                .isEqualTo(changed - 1)
                .isEqualTo(shop.frontier(view).since());
        shop.drop(view);
        timeline.advanceSince(Duration.ZERO).block();
        assertThat(shop.frontier(ORDERS).since()).isGreaterThan(now);
    }

    @Test
    void aRetiredViewStopsAtItsEndAndThenNeedsNoInput() {
        shop.start(ORDERS, delta(1));
        View view = view(5, 4L);
        View unstarted = view(6, 4L);
        Catalog base = shop.create(view, unstarted);
        shop.store
                .collections()
                .startView(shop.lease, 5, base.time(), delta(1), Long.MAX_VALUE)
                .block();
        long changed = shop.change(delta(2));
        List<Catalog.Entry> entries = base.entries().stream()
                .map(entry -> entry.object() instanceof View
                        ? new Catalog.Entry(entry.object(), 0, new Phase.Retired(null))
                        : entry)
                .toList();
        long end = shop.store
                .catalog()
                .commit(base, new Catalog(base.time(), base.nextId(), entries), List.of(), "test")
                .block()
                .time();
        shop.change(delta(3));
        assertThat(shop.store.catalog().at(end + 1).block().entry(5))
                .isEqualTo(new Catalog.Entry(view, end, new Phase.Retired(null)));
        assertThat(shop.frontier(view).finished()).isFalse();
        assertThatThrownBy(
                        shop.store.collections().startView(shop.lease, 6, base.time(), delta(1), Long.MAX_VALUE)::block)
                .isInstanceOf(ConflictException.class);

        shop.store
                .collections()
                .commitView(
                        shop.lease,
                        5,
                        base.time() + 1,
                        List.of(new TimedDelta(changed, delta(2))),
                        changed + 1,
                        Long.MAX_VALUE)
                .block();
        timeline.advanceSince(Duration.ZERO).block();
        assertThat(shop.frontier(view).upper()).isEqualTo(end);
        assertThat(shop.frontier(ORDERS).since()).isGreaterThan(end);

        shop.drop(ORDERS);
        assertThat(shop.frontier(view).finished()).isTrue();
        assertThat(shop.contents(view, end - 1)).containsOnlyKeys(1L, 2L);
    }

    @Test
    void theClockTicksOnlyWhenIdleAndNeverFollowsTheWallClockBack() {
        long clock = shop.frontiers().clock();
        timeline.tick(Duration.ofHours(1)).block();
        assertThat(shop.frontiers().clock()).isEqualTo(clock);
        shop.database.execute("UPDATE freshet.clock SET time = time + 3600000000");
        assertThat(shop.start(ORDERS, delta())).isEqualTo(clock + 3_600_000_001L);
    }

    @Test
    void updatesComeInOrderOffTheEventLoop() {
        shop.start(ORDERS, delta());
        List<Long> clocks = new CopyOnWriteArrayList<>();
        List<String> threads = new CopyOnWriteArrayList<>();
        Disposable updates = timeline.updates().subscribe(frontiers -> {
            threads.add(Thread.currentThread().getName());
            clocks.add(frontiers.clock());
        });
        long last = LongStream.rangeClosed(1, 20)
                .map(id -> shop.change(delta(id)))
                .max()
                .orElseThrow();
        await().until(() -> clocks.contains(last));
        updates.dispose();
        assertThat(clocks).isSorted();
        assertThat(threads).noneMatch(name -> name.startsWith("reactor-tcp"));
    }

    @Test
    void readingsThatFindNothingNewWakeNoFollower() {
        shop.start(ORDERS, delta());
        List<Long> clocks = new CopyOnWriteArrayList<>();
        Disposable updates = timeline.updates().subscribe(frontiers -> clocks.add(frontiers.clock()));

        timeline.fresh().repeat(99).blockLast();
        long changed = shop.change(delta(1));

        await().until(() -> clocks.contains(changed));
        updates.dispose();
        assertThat(clocks).hasSizeLessThan(50);
    }

    @Test
    void theStoreIsQuietTenSecondsAfterItsLastChange() {
        shop.start(ORDERS, delta());
        assertThat(shop.frontiers().isQuiet()).isFalse();

        shop.database.execute("UPDATE freshet.clock SET time = time + 10000000");
        assertThat(shop.frontiers().isQuiet()).isTrue();

        shop.change(delta(1));
        assertThat(shop.frontiers().isQuiet()).isFalse();
    }
}
