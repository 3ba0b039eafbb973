package dev.freshet.store.source;

import static dev.freshet.store.Shop.MIRROR;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.Shop;
import dev.freshet.store.catalog.Effects;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.collection.WrittenAhead;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.Cursor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChangeLogTest {
    private final Shop shop = new Shop();
    private final ChangeLog log = shop.store.log();
    private final Snapshots snapshots = shop.store.snapshots();
    private final LogWriter writer = log.open(shop.lease, SOURCE.id()).block();

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void piecesShowOnlyOnceTheirTransactionEnds() {
        assertThat(writer.resume()).isEmpty();
        writer.appendPiece(insert("a")).block();
        assertThat(logged()).isZero();
        assertThatThrownBy(() -> read(0, 1)).isInstanceOf(ConflictException.class);

        assertThat(writer.append(insert("b"), new Boundary(100, 5), "state").block())
                .isEqualTo(2);

        assertThat(logged()).isEqualTo(2);
        assertThat(log.read(SOURCE.id(), 0, 2)
                        .map(entry -> Optional.ofNullable(entry.boundary()))
                        .collectList()
                        .block())
                .containsExactly(Optional.empty(), Optional.of(new Boundary(100, 5)));
        assertThat(read(0, 2)).containsExactly("a", "b");
        assertThat(read(2, 2)).isEmpty();
        assertThatThrownBy(() -> apply(1)).satisfies(failure(ErrorCode.INTERNAL, "does not end a transaction"));
    }

    @Test
    void aNewWriterResumesAtTheLastBoundary() {
        writer.append(insert("a"), new Boundary(100, 5), "state").block();
        writer.append(insert("b"), new Boundary(200, 6), "state").block();
        writer.appendPiece(insert("lost")).block();

        LogWriter next = log.open(shop.lease, SOURCE.id()).block();

        assertThat(next.resume()).contains(new LogWriter.Resume(2, new Boundary(200, 6), "state"));
        assertThatThrownBy(writer.appendPiece(insert("late"))::block).isInstanceOf(ConflictException.class);
        assertThatThrownBy(writer.appendPiece(insert("later"))::block).isInstanceOf(IllegalStateException.class);
        next.append(insert("c"), new Boundary(300, 7), "").block();
        assertThat(read(0, 3)).containsExactly("a", "b", "c");
    }

    @Test
    void theHistoryOutlivesLaterStatesAndGoesOnlyToTheNextWriter() {
        writer.append(insert("a"), new Boundary(100, 5), "first", "old schemas").block();
        writer.append(insert("b"), new Boundary(200, 6), "second", "schemas").block();
        writer.append(insert("c"), new Boundary(300, 7), "third", "schemas").block();
        writer.appendPiece(insert("lost")).block();

        assertThat(log.resume(SOURCE.id()).block()).isEqualTo(new LogWriter.Resume(3, new Boundary(300, 7), "third"));
        assertThat(log.open(shop.lease, SOURCE.id()).block().resume())
                .contains(new LogWriter.Resume(3, new Boundary(300, 7), "third", "schemas"));
    }

    @Test
    void aLongLogIsReadInPages() {
        List<String> values = Stream.of("a", "b", "c", "d")
                .map(letter -> letter.repeat(5 << 20))
                .toList();
        values.forEach(value -> append(value, 1));
        assertThat(read(0, 4).equals(values)).isTrue();
    }

    @Test
    void appliedEntriesAreTrimmedUnlessASnapshotNeedsThem() {
        append("a", 100);
        SnapshotWriter snapshot = snapshots.begin(shop.lease, MIRROR, 10).block();
        append("b", 200);
        assertThat(read(0, 2)).containsExactly("a", "b");
        apply(2);
        assertThat(read(1, 2)).containsExactly("b");
        assertThatThrownBy(() -> read(0, 2)).isInstanceOf(ConflictException.class);

        assertThatThrownBy(() -> shop.start(MIRROR, delta())).isInstanceOf(ConflictException.class);
        snapshot.finish(250).block();
        assertThatThrownBy(() -> shop.start(MIRROR, delta())).isInstanceOf(ConflictException.class);
        append("c", 250);
        long time = shop.commit(3, Map.of(), Set.of(MIRROR.id(), ORDERS.id()));

        assertThat(shop.cursor()).isEqualTo(new Cursor(3, 250, time));
        assertThat(shop.count("log_entry")).isZero();
        assertThat(snapshots.all().block()).isEmpty();
        assertThat(snapshots.begin(shop.lease, MIRROR, 10).block()).isNull();
        long now = shop.tick();
        shop.store.timeline().advanceSince(Duration.ofHours(1)).block();
        assertThat(shop.frontier(MIRROR).since()).isEqualTo(now);
    }

    @Test
    void anUnfinishedSnapshotIsReplacedAndAFinishedOneIsKept() {
        SnapshotWriter abandoned = snapshots.begin(shop.lease, MIRROR, 10).block();
        abandoned.append(List.of(rows("old"))).block();
        append("a", 100);
        SnapshotWriter snapshot = snapshots.begin(shop.lease, MIRROR, 20).block();
        assertThatThrownBy(abandoned.append(List.of(rows("old")))::block).isInstanceOf(ConflictException.class);
        assertThatThrownBy(abandoned.finish(1)::block).isInstanceOf(ConflictException.class);
        snapshot.append(List.of(rows("1"), rows("2"))).block();
        snapshot.append(List.of(rows("3"))).block();
        assertThat(shop.frontier(MIRROR).snapshotFinished()).isFalse();

        snapshot.finish(150).block();
        shop.collectEverything();

        assertThat(shop.frontier(MIRROR).snapshotFinished()).isTrue();
        assertThat(snapshots.begin(shop.lease, MIRROR, 30).block()).isNull();
        Snapshot stored = snapshots.all().block().get(MIRROR.id());
        assertThat(stored).isEqualTo(new Snapshot(stored.id(), MIRROR.id(), 1, OptionalLong.of(150), 2, 3, 20));
        assertThat(snapshots.read(stored).map(ChangeLogTest::text).collectList().block())
                .containsExactly("1", "2", "3");
        assertThat(shop.count("snapshot_piece")).isEqualTo(2);
        assertThat(shop.count("used_blob")).isEqualTo(2);
    }

    @Test
    void aSnapshotsPiecesBecomeItsMirrorsFirstBatch() {
        SnapshotWriter writing = snapshots.begin(shop.lease, MIRROR, 3).block();
        writing.append(List.of(rows("10"), rows("9"))).block();
        writing.append(List.of(rows("2"))).block();
        writing.finish(100).block();
        append("a", 100);
        Snapshot snapshot = snapshots.all().block().get(MIRROR.id());
        for (String from : List.of("memory", "the store")) {
            assertThat(snapshots
                            .read(snapshot)
                            .map(ChangeLogTest::text)
                            .collectList()
                            .block())
                    .as(from)
                    .containsExactly("10", "9", "2");
        }

        WrittenAhead pieces = shop.store.collections().adopt(snapshot).block();
        long time = shop.store
                .collections()
                .commitSource(
                        shop.lease,
                        new SourceCommit(
                                SOURCE.id(), shop.cursor(), 1, Map.of(), Map.of(MIRROR.id(), pieces), Map.of()))
                .block()
                .time();
        shop.collectEverything();

        assertThat(shop.count("snapshot_piece")).isZero();
        assertThat(shop.statistics(MIRROR).rowCount()).isEqualTo(3);
        BytesColumn keys = (BytesColumn) shop.store
                .collections()
                .contents(MIRROR, time)
                .block()
                .get(0)
                .rows()
                .batches()
                .get(0)
                .column(0);
        assertThat(IntStream.range(0, keys.size()).mapToObj(keys::copyString)).containsExactly("2", "9", "10");
    }

    @Test
    void statusShowsTheStageThatIsFailing() {
        SourceStatuses statuses = shop.store.statuses();
        assertThat(status()).isEqualTo(new SourceStatus(SourceStatus.State.STARTING, null, null, null));
        statuses.report(shop.lease, SOURCE.id(), SourceStatus.Stage.INGEST, SourceStatus.State.SNAPSHOTTING)
                .block();
        statuses.reportRetainedLog(shop.lease, SOURCE.id(), 4096).block();
        FreshetException error = new FreshetException(ErrorCode.DAMAGED_DATA, "bad \0 byte").withHint("Restore.");
        statuses.reportFailure(shop.lease, SOURCE.id(), SourceStatus.Stage.TRANSFORM, error)
                .block();
        assertThat(status().state()).isEqualTo(SourceStatus.State.FAILING);
        assertThat(status().failure()).satisfies(failure(ErrorCode.DAMAGED_DATA, "bad ", "Restore."));

        statuses.report(shop.lease, SOURCE.id(), SourceStatus.Stage.TRANSFORM, SourceStatus.State.RUNNING)
                .block();
        writer.append(Map.of(), new Boundary(1, Long.MAX_VALUE / 2), "").block();
        apply(1);
        assertThat(status()).isEqualTo(new SourceStatus(SourceStatus.State.SNAPSHOTTING, null, Duration.ZERO, 4096L));
    }

    @Test
    void aStaleMirrorKeepsItsFirstReasonAndHoldsNoLog() {
        snapshots.begin(shop.lease, MIRROR, 0).block();
        long before = shop.frontiers().clock();
        for (String detail : List.of("first", "second")) {
            FreshetException error = new FreshetException(ErrorCode.UPSTREAM_CHANGED, detail);
            shop.store.marks().markStale(shop.lease, MIRROR.id(), error).block();
        }
        assertThat(shop.frontier(MIRROR).failure().time()).isGreaterThan(before);
        assertThat(shop.frontier(MIRROR).failure().error()).satisfies(failure(ErrorCode.UPSTREAM_CHANGED, "first"));
        assertThat(snapshots.begin(shop.lease, MIRROR, 0).block()).isNull();
        assertThat(snapshots.all().block()).isEmpty();
    }

    @Test
    void aMirrorOfANewEpochStartsOnlyAtAnEntryOfThatEpoch() {
        append("a", 900);
        apply(1);
        SnapshotWriter copy = snapshots.begin(shop.lease, MIRROR, 0).block();
        copy.finish(20).block();
        assertThatThrownBy(() -> shop.commit(1, Map.of(), Set.of(MIRROR.id()))).isInstanceOf(ConflictException.class);

        append("b", 20);
        shop.commit(2, Map.of(), Set.of(MIRROR.id()));
        assertThat(shop.cursor().position()).isEqualTo(20);
        assertThat(shop.frontier(MIRROR).started()).isTrue();
    }

    @Test
    void aCatalogCommitMarksOnlyTheMirrorsThatCameBeforeIt() {
        snapshots.begin(shop.lease, MIRROR, 0).block();
        Catalog base = shop.store.catalog().current().block();
        Mirror successor = new Mirror(base.nextId(), SOURCE.id(), MIRROR.table());
        Map<Long, FreshetException> resyncs =
                Map.of(SOURCE.id(), new FreshetException(ErrorCode.UPSTREAM_CHANGED, "asked for"));
        Catalog after = shop.store
                .catalog()
                .commit(base, base.with(successor), List.of(), "test", new Effects(resyncs, Map.of(), Map.of()))
                .block();

        assertThat(shop.frontier(MIRROR).failure().time()).isEqualTo(after.time());
        assertThat(shop.frontier(successor).stale()).isFalse();
        assertThat(snapshots.all().block()).isEmpty();
    }

    private SourceStatus status() {
        return shop.store.statuses().all().block().get(SOURCE.id());
    }

    private long logged() {
        return shop.frontiers().source(SOURCE.id()).orElseThrow().loggedSequence();
    }

    private void append(String value, long position) {
        writer.append(insert(value), new Boundary(position, 1), "").block();
    }

    private void apply(long sequence) {
        shop.commit(sequence, Map.of(), Set.of());
    }

    private List<String> read(long after, long through) {
        return log.read(SOURCE.id(), after, through)
                .map(entry -> text(entry.operations().get(MIRROR.id())))
                .collectList()
                .block();
    }

    private static Map<Long, Batch> insert(String value) {
        List<Column> columns = List.of(
                BytesColumn.of(value), LongColumn.of(16384), LongColumn.of(Operations.INSERT), LongColumn.of(1));
        return Map.of(MIRROR.id(), Batch.inserting(columns, 1));
    }

    private static Batch rows(String value) {
        return Batch.inserting(List.of(BytesColumn.of(value), LongColumn.of(16384)), 1);
    }

    private static String text(Batch batch) {
        return ((BytesColumn) batch.column(0)).copyString(0);
    }
}
