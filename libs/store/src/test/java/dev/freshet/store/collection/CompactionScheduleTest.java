package dev.freshet.store.collection;

import static dev.freshet.store.Shop.ORDER;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.counts;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.Shop;
import dev.freshet.store.catalog.Effects;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.hold.Reader;
import dev.freshet.store.hold.ReaderHold;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.payload.PostgresBlobs;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/**
 * Two views, one on the other, copy a subsource while joins, folds, checkpoints, holds, crashes and {@code COMPACT} happen in a
 * random order. A longer run is {@code -Dschedules=200}.
 */
class CompactionScheduleTest {
    private static final int STEPS = 150;
    private static final List<Stored> CHAIN = List.of(ORDERS, view(5, 4L), view(6, 5L));

    private final Shop shop = new Shop();
    private final CollectionStore collections = shop.store.collections();
    private final Database database = new Database(PostgresUrl.parse(shop.database.url()));
    private final NavigableMap<Long, Delta> history = new TreeMap<>();
    private final List<Held> held = new ArrayList<>();
    private Random random = new Random();

    /** {@code firm} if since itself must not pass it, and otherwise only the folding. */
    private record Held(Stored collection, long time, boolean firm, Runnable release) {}

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Integer.getInteger("schedules", 2));
    }

    @AfterEach
    void close() {
        database.close();
        shop.close();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noScheduleChangesAnAnswerOrTakesAFrontierBack(long seed) {
        random = new Random(seed);
        history.put(shop.start(ORDERS, delta(1)), delta(1));
        shop.create(CHAIN.get(1), CHAIN.get(2));
        Frontiers before = shop.frontiers();
        for (int step = 0; step < STEPS; step++) {
            act(before);
            Frontiers after = shop.frontiers();
            check(before, after);
            before = after;
        }

        held.forEach(hold -> hold.release().run());
        shop.change(delta());
        copy(1, true);
        copy(2, true);
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        for (Stored collection : CHAIN) {
            // The first may lose to a rewrite that was cut off.
            compact(collection, true).repeat(1).blockLast();
            assertThat(shop.statistics(collection).updateCount())
                    .isEqualTo(expected(Long.MAX_VALUE).size());
        }
        assertThat(shop.count("checkpoint")).isZero();
        assertThat(shop.database.value("SELECT sum(byte_count) FROM freshet.collection"))
                .isEqualTo(shop.database.value("SELECT sum(length(inline)) FROM freshet.batch"));
    }

    private void act(Frontiers frontiers) {
        Stored collection = CHAIN.get(random.nextInt(3));
        if (!frontier(frontiers, collection).started()) {
            collection = ORDERS;
        }
        CollectionFrontier frontier = frontier(frontiers, collection);
        long time = readable(frontier);
        switch (random.nextInt(20)) {
            case 0, 1, 2, 3, 4, 5 -> {
                Delta delta = delta(random.nextInt(1, 6), -random.nextInt(1, 6));
                history.put(shop.change(delta), delta);
            }
            case 6, 7, 8, 9 -> copy(1 + random.nextInt(2), random.nextBoolean());
            case 10 -> shop.store.timeline().advanceSince(Duration.ZERO).block();
            case 11 -> forceSince(collection, time, frontiers);
            case 12 -> hold(collection, time);
            case 13 -> {
                if (!held.isEmpty()) {
                    held.remove(random.nextInt(held.size())).release().run();
                }
            }
            case 14 -> checkpoint(collection, time);
            // As in a crash, it stops anywhere, and a statement that was on its way may still land.
            case 15 ->
                compact(collection, true)
                        .take(Duration.ofMillis(random.nextInt(8)))
                        .block();
            default -> readWhileCompacting(collection, time);
        }
    }

    private void check(Frontiers before, Frontiers after) {
        for (Stored collection : CHAIN) {
            CollectionFrontier now = frontier(after, collection);
            assertThat(now.upper())
                    .isGreaterThanOrEqualTo(frontier(before, collection).upper());
            assertThat(now.since())
                    .isGreaterThanOrEqualTo(frontier(before, collection).since());
            if (now.started()) {
                checkFrom(collection, random.nextBoolean() ? now.since() : readable(now), now);
            }
        }
        for (Held hold : held) {
            CollectionFrontier now = frontier(after, hold.collection());
            if (hold.firm()) {
                assertThat(now.since()).isLessThanOrEqualTo(hold.time());
            } else if (hold.time() < now.since()) {
                checkFrom(hold.collection(), hold.time(), now);
            }
        }
    }

    /** The contents at a time, and each change after it. */
    private void checkFrom(Stored collection, long time, CollectionFrontier frontier) {
        assertThat(shop.contents(collection, time)).isEqualTo(expected(time));
        assertThat(collections.changes(collection, time, frontier.upper() - 1).block())
                .map(timed -> Map.entry(timed.time(), counts(List.of(timed.delta()))))
                .isEqualTo(history.subMap(time, false, frontier.upper(), false).entrySet().stream()
                        .filter(change -> !change.getValue().isEmpty())
                        .map(change -> Map.entry(change.getKey(), counts(List.of(change.getValue()))))
                        .toList());
    }

    /** The reader takes so few batches at a time that rewrites land between its pages. */
    private void readWhileCompacting(Stored collection, long time) {
        BatchReader reader =
                new BatchReader(database, new Payloads(database, new PostgresBlobs(database)), collection, false, 1);
        CompletableFuture<Void> compacting =
                compact(collection, random.nextBoolean()).toFuture();
        do {
            assertThat(counts(reader.contents(time).block().parts())).isEqualTo(expected(time));
        } while (!compacting.isDone());
        compacting.join();
    }

    /** A checkpoint is always at the end of a batch. */
    private void checkpoint(Stored collection, long time) {
        String end = shop.database.value(
                "SELECT coalesce(max(last_time), 0) FROM freshet.batch WHERE collection_id = %d AND last_time <= %d"
                        .formatted(collection.id(), time));
        if (!end.equals("0")) {
            shop.store
                    .compactor()
                    .checkpoint(shop.lease, collection, Long.parseLong(end))
                    .onErrorComplete(ConflictException.class)
                    .block();
        }
    }

    private void hold(Stored collection, long time) {
        if (random.nextInt(4) == 0) {
            long id = shop.store.catalog().current().block().nextId();
            Hold named = new Hold(id, "hold" + id, time, List.of(collection.id()), List.of(collection.id()));
            shop.create(named);
            held.add(new Held(collection, time, true, () -> shop.drop(named)));
            return;
        }
        Reader reader = List.of(Reader.values()).get(random.nextInt(Reader.values().length));
        ReaderHold hold = shop.store.readerHolds().open(reader, List.of(collection.id()), time);
        hold.secure().block();
        held.add(new Held(collection, time, reader == Reader.CURSOR || reader == Reader.LAGGING_FEED, () -> {
            hold.close();
            shop.store.readerHolds().flush().block();
        }));
    }

    /** A {@code COMPACT} as far towards a time as the catalog service would allow. */
    private void forceSince(Stored collection, long time, Frontiers frontiers) {
        int next = CHAIN.indexOf(collection) + 1;
        long allowed = held.stream()
                .filter(hold -> hold.firm() && hold.collection().equals(collection))
                .mapToLong(Held::time)
                .reduce(
                        next < CHAIN.size()
                                ? Math.min(
                                        time,
                                        frontier(frontiers, CHAIN.get(next)).readsFrom())
                                : time,
                        Math::min);
        Catalog catalog = shop.store.catalog().current().block();
        shop.store
                .catalog()
                .commit(
                        catalog,
                        catalog,
                        List.of("COMPACT"),
                        "test",
                        new Effects(Map.of(), Map.of(), Map.of(collection.id(), allowed)))
                .block();
    }

    /** Takes a view, which equals its input, all or some of the way to the input's upper. */
    private void copy(int index, boolean wholly) {
        Stored input = CHAIN.get(index - 1);
        long view = CHAIN.get(index).id();
        CollectionFrontier from = shop.frontier(input);
        CollectionFrontier to = shop.frontier(CHAIN.get(index));
        if (!to.started() && from.upper() > to.createdAt()) {
            long time = from.upper() - 1;
            Delta contents =
                    Delta.merge(ORDER, collections.contents(input, time).block());
            collections
                    .startView(shop.lease, view, time, contents, Long.MAX_VALUE)
                    .block();
        } else if (to.started() && from.upper() > to.upper()) {
            long upper = wholly ? from.upper() : between(to.upper(), from.upper()) + 1;
            List<TimedDelta> deltas =
                    collections.changes(input, to.upper() - 1, upper - 1).block();
            collections
                    .commitView(shop.lease, view, to.upper(), deltas, upper, Long.MAX_VALUE)
                    .block();
        }
    }

    private Mono<Void> compact(Stored collection, boolean idle) {
        return shop.store
                .compactor()
                .compact(shop.lease, collection, Long.MAX_VALUE, idle)
                .then();
    }

    private long readable(CollectionFrontier frontier) {
        return between(frontier.since(), frontier.upper());
    }

    /** A time in {@code [from, to)} at or just before a change, where mistakes would show, or at either end. */
    private long between(long from, long to) {
        List<Long> times = new ArrayList<>(List.of(from, to - 1));
        history.subMap(from, false, to, false).keySet().forEach(time -> times.addAll(List.of(time - 1, time)));
        return times.get((int) (random.nextDouble() * times.size()));
    }

    private Map<Long, Long> expected(long time) {
        return counts(List.copyOf(history.headMap(time, true).values()));
    }

    private static CollectionFrontier frontier(Frontiers frontiers, Stored collection) {
        return frontiers.collection(collection.id()).orElseThrow();
    }
}
