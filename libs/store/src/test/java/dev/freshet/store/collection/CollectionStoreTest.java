package dev.freshet.store.collection;

import static dev.freshet.store.Shop.COLUMNS;
import static dev.freshet.store.Shop.MIRROR;
import static dev.freshet.store.Shop.ORDER;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.counts;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static dev.freshet.store.Shop.largeDelta;
import static dev.freshet.store.Shop.subsource;
import static dev.freshet.store.Shop.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Shop;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class CollectionStoreTest {
    private final Shop shop = new Shop();
    private final CollectionStore collections = shop.store.collections();

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void readsErrorsWithoutTheFramesOfRows() {
        BatchBuilder failed = new BatchBuilder(RowError.TYPES, 1);
        RowError error = new RowError(ErrorCode.INVALID_VALUE, "not a number", "7", "x");
        error.appendTo(failed, 1);
        Run errors = Run.of(Delta.ERROR_ORDER, failed.build());
        long start = shop.start(ORDERS, new Delta(Shop.largeDelta(60_000).rows(), errors));
        long mended = shop.change(new Delta(delta(1).rows(), errors.negate()));
        shop.database.execute("DELETE FROM freshet.blob WHERE key IN (SELECT blobs[1] FROM freshet.batch)");

        assertThatThrownBy(() -> shop.contents(ORDERS, start)).satisfies(failure(ErrorCode.DAMAGED_DATA, "orders"));
        assertThat(collections.errors(ORDERS, start).block().batches())
                .singleElement()
                .satisfies(batch -> assertThat(RowError.read(batch, 0)).isEqualTo(error));
        assertThat(collections.errors(ORDERS, mended).block().size()).isZero();
    }

    @Test
    void aRetiredSubsourceTakesNoMoreChanges() {
        long start = shop.start(ORDERS, delta(1));
        Catalog base = shop.store.catalog().current().block();
        List<Catalog.Entry> entries = new ArrayList<>(base.without(ORDERS.id()).entries());
        entries.add(new Catalog.Entry(ORDERS, 0, new Phase.Retired(null)));
        long end = shop.store
                .catalog()
                .commit(base, new Catalog(base.time(), base.nextId(), entries), List.of(), "test")
                .block()
                .time();

        shop.change(delta(2));

        CollectionFrontier frontier = shop.frontier(ORDERS);
        assertThat(frontier.finished()).isTrue();
        assertThat(frontier.upper()).isEqualTo(end);
        assertThat(frontier.lastChange()).isEqualTo(start);
        assertThat(shop.statistics(ORDERS).rowCount()).isEqualTo(1);
    }

    @Test
    void readsContentsAndChangesWithTheirErrors() {
        RowError error = new RowError(ErrorCode.INVALID_VALUE, "not a number", "7", null);
        BatchBuilder errors = new BatchBuilder(RowError.TYPES, 1);
        error.appendTo(errors, 1);
        assertThatThrownBy(() -> shop.contents(ORDERS, 1)).satisfies(failure(ErrorCode.NOT_READY, "orders"));
        long first = shop.start(ORDERS, delta(1, 2, 2));
        long second = shop.change(new Delta(delta(-1, 3).rows(), Run.of(Delta.ERROR_ORDER, errors.build())));
        long third = shop.change(delta());

        assertThat(shop.contents(ORDERS, second - 1)).isEqualTo(Map.of(1L, 1L, 2L, 2L));
        assertThat(shop.contents(ORDERS, third)).isEqualTo(Map.of(2L, 2L, 3L, 1L));
        assertThat(collections.changes(ORDERS, first, third).block())
                .singleElement()
                .satisfies(timed -> {
                    assertThat(timed.time()).isEqualTo(second);
                    assertThat(counts(List.of(timed.delta()))).isEqualTo(Map.of(1L, -1L, 3L, 1L));
                    assertThat(RowError.read(timed.delta().errors().batches().get(0), 0))
                            .isEqualTo(error);
                });
        assertThat(collections.changes(ORDERS, second, third).block()).isEmpty();
        assertThatThrownBy(() -> shop.contents(ORDERS, first - 1)).satisfies(failure(ErrorCode.COMPACTED, "" + first));
        assertThat(shop.frontier(ORDERS))
                .extracting(CollectionFrontier::since, CollectionFrontier::upper, CollectionFrontier::lastChange)
                .containsExactly(first, third + 1, second);
        assertThat(shop.statistics(ORDERS))
                .extracting(
                        CollectionStatistics::rowCount,
                        CollectionStatistics::updateCount,
                        CollectionStatistics::batchCount)
                .containsExactly(3L, 5L, 2L);
    }

    @Test
    void oneCommitHoldsInlineBatchesAndBlobs() {
        List<Subsource> subsources = List.of(ORDERS, subsource(5, "large"), subsource(6, "small"));
        shop.create(subsources.get(1), subsources.get(2));
        Delta large = delta(LongStream.rangeClosed(1, 600_000).toArray());

        long time = shop.commit(0, Map.of(4L, delta(1), 5L, large, 6L, delta(2, 3)), Set.of(4L, 5L, 6L));
        shop.collectEverything();

        assertThat(shop.count("blob")).isGreaterThan(1);
        assertThat(shop.contents(ORDERS, time)).containsOnlyKeys(1L);
        assertThat(shop.contents(subsources.get(2), time)).containsOnlyKeys(2L, 3L);
        List<Delta> read = collections.contents(subsources.get(1), time).block();
        assertThat(Delta.merge(ORDER, List.of(read.get(0), large.negate())).isEmpty())
                .isTrue();
    }

    @Test
    void aRefusedCommitWritesNothing() {
        Cursor stale = shop.cursor();
        shop.start(ORDERS, delta(1));
        Frontiers before = shop.frontiers();
        SourceCommit commit = new SourceCommit(SOURCE.id(), stale, 0, Map.of(4L, largeDelta(50_000)), Set.of());

        assertThatThrownBy(collections.commitSource(shop.lease, commit)::block).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> shop.start(ORDERS, delta(2))).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> shop.commit(0, Map.of(4L, delta(2), 3L, delta(2)), Set.of()))
                .satisfies(failure(ErrorCode.INTERNAL, "collection 3 has not started"));

        assertThat(shop.frontiers()).isEqualTo(before);
        assertThat(shop.statistics(ORDERS).updateCount()).isEqualTo(1);
        shop.store.collectGarbage().block();
        assertThat(shop.count("blob")).isEqualTo(1);
        shop.collectEverything();
        assertThat(shop.count("blob")).isZero();
    }

    @Test
    void aCollectionDroppedMeanwhileStaysDropped() {
        Subsource gone = subsource(5, "gone");
        shop.create(gone);
        shop.drop(gone);

        long time = shop.commit(0, Map.of(4L, delta(1), 5L, largeDelta(50_000)), Set.of(4L, 5L));
        shop.collectEverything();

        assertThat(shop.contents(ORDERS, time)).containsOnlyKeys(1L);
        assertThat(shop.frontiers().collection(5)).isEmpty();
        assertThat(List.of(shop.count("batch"), shop.count("blob"))).containsExactly(1L, 0L);
        assertThatThrownBy(() -> shop.contents(gone, time)).satisfies(failure(ErrorCode.NOT_FOUND, "gone"));
    }

    @Test
    void damageIsAnErrorThatNamesTheBatch() {
        long first = shop.start(ORDERS, largeDelta(50_000));
        long second = shop.change(delta(1));
        shop.database.execute("UPDATE freshet.batch SET inline = set_byte(inline, 40, 255 - get_byte(inline, 40))");
        assertThatThrownBy(() -> shop.contents(ORDERS, second))
                .satisfies(failure(ErrorCode.DAMAGED_DATA, "batch 2 (time " + second + ") of relation orders"));
        shop.database.execute("DELETE FROM freshet.blob");
        assertThatThrownBy(() -> shop.contents(ORDERS, first))
                .satisfies(failure(ErrorCode.DAMAGED_DATA, "batch 1 ", "is missing"));
    }

    @Test
    void aViewIsWrittenOnlyWhereItHasNotBeenRead() {
        long early = shop.start(ORDERS, delta(1));
        View view = view(5, ORDERS.id());
        long created = shop.create(view).time();
        assertThatThrownBy(collections.startView(shop.lease, 5, early, delta(1), Long.MAX_VALUE)::block)
                .satisfies(failure(ErrorCode.INTERNAL, "does not exist throughout"));
        collections.startView(shop.lease, 5, created, delta(1), Long.MAX_VALUE).block();
        assertThatThrownBy(collections.startView(shop.lease, 5, created, delta(1), Long.MAX_VALUE)::block)
                .isInstanceOf(ConflictException.class);
        long idle = shop.tick();
        long changed = shop.change(delta(2));

        assertThatThrownBy(commit(created + 1, idle, changed + 1)::block)
                .satisfies(failure(ErrorCode.INTERNAL, "may have been read"));
        commit(created + 1, changed, changed + 1).block();
        assertThatThrownBy(commit(created + 1, changed, changed + 1)::block).isInstanceOf(ConflictException.class);
        assertThat(shop.contents(view, changed)).isEqualTo(Map.of(1L, 1L, 2L, 1L));
    }

    @Test
    void aReaderThatSeesTheClockSeesEveryCommitUpToIt() {
        List<Subsource> subsources = new ArrayList<>();
        for (long id = 10; id < 22; id += 3) {
            Subsource subsource = new Subsource(
                    id + 2, new QualifiedName("public", "t" + id), id, id + 1, COLUMNS, List.of("1"), List.of(0));
            shop.create(
                    new Source(id, "s" + id, SourceKind.POSTGRES, "", null, false),
                    new Mirror(id + 1, id, MIRROR.table()),
                    subsource);
            subsources.add(subsource);
        }
        List<Frontiers> readings = new CopyOnWriteArrayList<>();
        Disposable reader = shop.store.timeline().fresh().repeat().subscribe(readings::add);

        Map<Long, List<Long>> times = Flux.fromIterable(subsources)
                .flatMap(subsource -> commits(subsource, 40).collectList().map(list -> Map.entry(subsource.id(), list)))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .block();
        reader.dispose();

        assertThat(times.values().stream().flatMap(List::stream)).hasSize(160).doesNotHaveDuplicates();
        assertThat(readings).isNotEmpty().isSortedAccordingTo(Comparator.comparing(Frontiers::clock));
        for (Frontiers seen : readings) {
            times.forEach((id, committed) -> assertThat(
                            seen.collection(id).orElseThrow().lastChange())
                    .isEqualTo(committed.stream()
                            .filter(time -> time <= seen.clock())
                            .reduce(0L, Math::max)));
        }
    }

    private Flux<Long> commits(Subsource subsource, int count) {
        return Flux.range(1, count)
                .concatMap(row -> shop.store
                        .timeline()
                        .fresh()
                        .flatMap(frontiers -> collections.commitSource(
                                shop.lease,
                                new SourceCommit(
                                        subsource.sourceId(),
                                        frontiers
                                                .source(subsource.sourceId())
                                                .orElseThrow()
                                                .applied(),
                                        0,
                                        Map.of(subsource.id(), delta(row)),
                                        row == 1 ? Set.of(subsource.id()) : Set.of()))))
                .map(Cursor::time);
    }

    private Mono<Void> commit(long lower, long time, long upper) {
        return collections.commitView(
                shop.lease, 5, lower, List.of(new TimedDelta(time, delta(2))), upper, Long.MAX_VALUE);
    }
}
