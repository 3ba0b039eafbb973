package dev.freshet.store.collection;

import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.TERM;
import static dev.freshet.store.Shop.counts;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static dev.freshet.store.Shop.largeDelta;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Pager;
import dev.freshet.columns.sort.Paging;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Shop;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.payload.Blobs;
import dev.freshet.store.payload.Payloads;
import dev.freshet.store.payload.PostgresBlobs;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class CompactorTest {
    private final Shop shop = new Shop();
    private final CollectionStore collections = shop.store.collections();

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void joiningKeepsEveryTimeAndFoldingKeepsTheLiveRows() {
        long start = shop.start(ORDERS, delta(1));
        List<Long> times = LongStream.rangeClosed(1, 32)
                .mapToObj(id -> shop.change(delta(-id, id + 1)))
                .toList();
        long last = times.get(31);

        compact(ORDERS, true);
        assertThat(shop.statistics(ORDERS).batchCount()).isBetween(2L, 5L);
        assertThat(collections.changes(ORDERS, start, last).block())
                .extracting(TimedDelta::time)
                .isEqualTo(times);

        shop.tick();
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        assertThat(shop.store.compactor().debts().block()).containsEntry(ORDERS.id(), 2L * 32);
        compact(ORDERS, true);
        assertThat(shop.store.compactor().debts().block()).doesNotContainKey(ORDERS.id());
        assertThat(shop.statistics(ORDERS))
                .isEqualTo(new CollectionStatistics(
                        1,
                        0,
                        1,
                        1 + 2 * 32,
                        1,
                        Long.parseLong(shop.database.value("SELECT sum(length(inline)) FROM freshet.batch"))));
        assertThat(shop.contents(ORDERS, last)).isEqualTo(Map.of(33L, 1L));
        assertThat(shop.frontier(ORDERS).lastChange()).isEqualTo(last);
        assertThat(collections.changes(ORDERS, last, last + 1).block()).isEmpty();
        assertThatThrownBy(collections.changes(ORDERS, last - 1, last)::block)
                .satisfies(failure(ErrorCode.COMPACTED, "orders"));
    }

    @Test
    void joiningJoinedBatchesKeepsTheTimesOfRowsAndErrors() {
        Random random = new Random(1);
        long start = shop.start(ORDERS, delta(1));
        Map<Long, List<Object>> expected = new LinkedHashMap<>();
        for (int round = 0; round < 4; round++) {
            for (int change = 0; change < 6; change++) {
                // Some are too large to share a record batch, and some have errors alone.
                int rows = List.of(0, 1, 3, 700).get(random.nextInt(4));
                Delta delta = new Delta(
                        delta(random.longs(rows, -5000, 5000).toArray()).rows(),
                        errors(rows == 0 ? 1 : random.nextInt(3), random.nextBoolean() ? 1 : -1));
                expected.put(shop.change(delta), describe(delta));
            }
            CollectionStatistics before = shop.statistics(ORDERS);
            compact(ORDERS, false);
            assertThat(shop.statistics(ORDERS))
                    .usingRecursiveComparison()
                    .ignoringFields("batchCount", "bytes")
                    .isEqualTo(before);
        }

        assertThat(shop.statistics(ORDERS).batchCount()).isLessThan(5);
        assertThat(collections.changes(ORDERS, start, shop.tick()).block())
                .map(timed -> Map.entry(timed.time(), describe(timed.delta())))
                .containsExactlyElementsOf(expected.entrySet());
    }

    @Test
    void wideRowsThatCompressWellCanLeaveTheHeapWhileTheyAreJoined() {
        int width = 400_000;
        long start = shop.start(ORDERS, delta(1));
        Map<Long, List<Object>> expected = new LinkedHashMap<>();
        for (long id = 2; id < 34; id++) {
            Delta delta = id % 2 == 0 ? wideRow(id, width) : delta(id);
            expected.put(shop.change(delta), describe(delta));
            if (id == 9) {
                compact(ORDERS, false);
            }
        }

        AtomicLong pageableBytes = new AtomicLong();
        Pager pager = chunk -> pageableBytes.addAndGet(chunk.retainedBytes());
        Paging.install(pager);
        try {
            compact(ORDERS, false);
        } finally {
            Paging.uninstall(pager);
        }

        assertThat(pageableBytes).hasValueGreaterThan(16L * width);
        assertThat(shop.statistics(ORDERS).batchCount()).isEqualTo(2);
        assertThat(collections.changes(ORDERS, start, shop.tick()).block())
                .map(timed -> Map.entry(timed.time(), describe(timed.delta())))
                .containsExactlyElementsOf(expected.entrySet());
    }

    @Test
    void aBatchOfOtherTypesIsNotJoinedToItsNeighbours() {
        shop.start(ORDERS, delta(1));
        long sound = shop.change(delta(2));
        long damaged = shop.change(delta(3));
        Batch numbers = Batch.inserting(List.of(LongColumn.of(3), LongColumn.of(3), LongColumn.of(0)), 1);
        shop.database.execute("UPDATE freshet.batch SET inline = '\\x%s' WHERE last_time = %d"
                .formatted(
                        HexFormat.of().formatHex(Frame.encode(List.of(new Section(DeltaCodec.ROWS, List.of(numbers))))),
                        damaged));

        assertThatThrownBy(() -> compact(ORDERS, false))
                .satisfies(failure(ErrorCode.DAMAGED_DATA, "(time " + damaged + ")", "types"));
        assertThat(shop.contents(ORDERS, sound)).isEqualTo(Map.of(1L, 1L, 2L, 1L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWasWrittenAheadIsReadThoughItFillsAPage(boolean changesAtItsStart) {
        WrittenAhead written = collections.writeAhead(ORDERS.id(), delta(1)).block();
        Delta first = changesAtItsStart ? delta(2) : delta();
        SourceCommit commit = new SourceCommit(
                SOURCE.id(), shop.cursor(), 0, Map.of(ORDERS.id(), first), Map.of(ORDERS.id(), written), Map.of());
        collections.commitSource(shop.lease, commit).block();
        long changed = shop.change(delta(3));

        try (Database database = new Database(PostgresUrl.parse(shop.database.url()))) {
            Payloads payloads = new Payloads(database, new PostgresBlobs(database));
            RunningSum sum = new BatchReader(database, payloads, ORDERS, false, 1)
                    .contents(changed)
                    .block(Duration.ofMinutes(1));

            assertThat(counts(sum.parts())).isEqualTo(counts(List.of(delta(1), first, delta(3))));
        }
    }

    @Test
    void whatWasWrittenAheadShowsOnlyWithTheCommitThatStartsIt() {
        WrittenAhead written =
                collections.writeAhead(ORDERS.id(), Shop.largeDelta(100_000)).block();
        assertThat(shop.statistics(ORDERS).batchCount()).isZero();
        assertThat(shop.count("loose_blob")).isPositive();

        Delta since = Delta.merge(Shop.ORDER, List.of(Shop.largeDelta(100_000).negate(), delta(1)));
        long start = collections
                .commitSource(
                        shop.lease,
                        new SourceCommit(
                                Shop.SOURCE.id(),
                                shop.cursor(),
                                0,
                                Map.of(ORDERS.id(), since),
                                Map.of(ORDERS.id(), written),
                                Map.of()))
                .block()
                .time();
        assertThat(shop.count("loose_blob")).isZero();
        assertThat(shop.contents(ORDERS, start)).isEqualTo(Map.of(1L, 1L));
        assertThatThrownBy(collections.contents(ORDERS, start - 1)::block)
                .satisfies(Shop.failure(ErrorCode.COMPACTED, "no history"));

        long changed = shop.change(delta(2));
        shop.tick();
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        compact(ORDERS, true);
        assertThat(shop.contents(ORDERS, changed)).isEqualTo(Map.of(1L, 1L, 2L, 1L));
    }

    @Test
    void aLoadStartsFromTheCheckpointAndReadsNoEarlierHistory() {
        long start = shop.start(ORDERS, largeDelta(50_000));
        shop.change(largeDelta(50_000).negate());
        shop.change(largeDelta(40_000));
        long kept = shop.change(delta(1));
        compact(ORDERS, true);
        long later = shop.change(delta(2));
        assertThat(shop.contents(ORDERS, start)).hasSize(50_000);
        assertThat(shop.statistics(ORDERS).updateCount()).isEqualTo(140_002);

        shop.database.execute("DELETE FROM freshet.blob WHERE key IN (SELECT unnest(blobs) FROM freshet.batch)");
        assertThat(shop.contents(ORDERS, later)).hasSize(40_002).containsKeys(1L, 2L);
        assertThat(collections.errors(ORDERS, kept).block().isEmpty()).isTrue();

        shop.drop(ORDERS);
        shop.collectEverything();
        assertThat(List.of(shop.count("checkpoint"), shop.count("batch"), shop.count("blob")))
                .containsOnly(0L);
    }

    @Test
    void aJoinThatAViewHasOvertakenIsRefused() {
        shop.start(ORDERS, delta(1));
        View view = view(5, 4L);
        long created = shop.create(view).time();
        collections.startView(shop.lease, 5, created, delta(1), Long.MAX_VALUE).block();
        long first = shop.change(delta(2));
        shop.tick();
        long second = shop.change(delta(3));
        CompactionPlan.Rewrite planned = new CompactionPlan.Rewrite(
                List.of(
                        new CompactionPlan.Summary(3, first, first, 1, 1, 1),
                        new CompactionPlan.Summary(4, second, second, 1, 1, 1)),
                false);
        collections
                .commitView(shop.lease, 5, created + 1, List.of(), first + 1, Long.MAX_VALUE)
                .block();

        assertThatThrownBy(shop.store.compactor().rewrite(shop.lease, ORDERS, planned)::block)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("has reached the middle");
        assertThat(shop.frontier(view).upper()).isEqualTo(second);
    }

    @Test
    void aReaderWhoseBlobIsReplacedAndCollectedReadsTheNewBatch() {
        Delta large = largeDelta(50_000);
        shop.start(ORDERS, large);
        long time = shop.change(delta(1));
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        try (Database database = new Database(PostgresUrl.parse(shop.database.url()))) {
            Blobs stored = new PostgresBlobs(database);
            List<String> asked = new CopyOnWriteArrayList<>();
            Blobs slow = new Blobs() {
                @Override
                public Mono<byte[]> get(String key) {
                    asked.add(key);
                    compact(ORDERS, true);
                    shop.collectEverything();
                    return stored.get(key);
                }

                @Override
                public Mono<Void> put(String key, byte[] bytes) {
                    return stored.put(key, bytes);
                }

                @Override
                public Mono<Void> delete(List<String> keys) {
                    return stored.delete(keys);
                }
            };

            List<Delta> read = new CollectionStore(database, new Payloads(database, slow), shop.store.timeline())
                    .contents(ORDERS, time)
                    .block();

            assertThat(asked).hasSize(2).doesNotHaveDuplicates();
            assertThat(counts(read).equals(counts(List.of(large, delta(1))))).isTrue();
        }
    }

    @Test
    void runsInTheBackgroundUntilItsLeaseEnds() {
        shop.start(ORDERS, delta(1));
        shop.change(delta(2));
        shop.change(delta(3));
        shop.database.execute("UPDATE freshet.clock SET time = time + 60000000");
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        Lease ended = shop.store.leases().acquire("ended", TERM).block();
        shop.store.leases().release(ended).block();

        assertThatThrownBy(shop.store.compactor().run(ended, SOURCE.id())::block)
                .isInstanceOf(LeaseLostException.class);
        Disposable running = shop.store.compactor().run(shop.lease, SOURCE.id()).subscribe();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> shop.statistics(ORDERS).batchCount() == 1);
        running.dispose();
    }

    @Test
    void comesBackToAChangingCollectionOnceItHasGatheredEnough() {
        shop.start(ORDERS, delta(1));
        addTwoSmallBatchesAndALargeOne();
        Disposable running = shop.store.compactor().run(shop.lease, SOURCE.id()).subscribe();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> shop.statistics(ORDERS).batchCount() == 3);

        addTwoSmallBatchesAndALargeOne();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> shop.statistics(ORDERS).batchCount() == 5);
        running.dispose();
    }

    private static Delta wideRow(long id, int width) {
        BytesColumn padding = BytesColumn.of(" ".repeat(width));
        return Delta.of(Run.of(Shop.ORDER, Batch.inserting(List.of(LongColumn.of(id), padding), 1)));
    }

    private static Run errors(int count, long diff) {
        BatchBuilder errors = new BatchBuilder(RowError.TYPES, count);
        for (int key = 0; key < count; key++) {
            new RowError(ErrorCode.INVALID_VALUE, "not a number", "" + key, null).appendTo(errors, diff);
        }
        return Run.of(Delta.ERROR_ORDER, errors.build());
    }

    private static List<Object> describe(Delta delta) {
        return List.of(
                counts(List.of(delta)), delta.errors().size(), delta.errors().diffSum());
    }

    private void addTwoSmallBatchesAndALargeOne() {
        shop.change(delta(2));
        shop.change(delta(3));
        // Enough for them to settle, and too little for the collection to count as idle.
        shop.database.execute("UPDATE freshet.clock SET time = time + 2000000");
        shop.store.timeline().fresh().block();
        shop.change(delta(
                LongStream.rangeClosed(1, CompactionPlan.MAX_JOINED_UPDATES).toArray()));
    }

    private void compact(Stored collection, boolean idle) {
        if (shop.frontier(collection).started()) {
            shop.store
                    .compactor()
                    .compact(shop.lease, collection, Long.MAX_VALUE, idle)
                    .block();
        }
    }
}
