package dev.freshet.transform.source;

import static dev.freshet.transform.ModelTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.source.Operations;
import dev.freshet.store.source.SnapshotWriter;
import dev.freshet.transform.ModelTable;
import dev.freshet.transform.source.Pipeline.Followed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class TransformerTest extends PipelineFixture {
    @Test
    void followsKeyedAndKeylessTablesThroughRestarts() {
        Followed keyed = pipeline.start(true);
        Followed keyless = pipeline.start(false);
        for (int round = 0; round < 4; round++) {
            transact(20, keyed, keyless);
            pipeline.whileStopped(() -> transact(3, keyed, keyless));
            pipeline.awaitEqual(keyed);
            pipeline.awaitEqual(keyless);
        }
        assertThat(logEntries()).isEqualTo("0");
    }

    @Test
    void aSnapshotTakesOnlyTheChangesAfterItsPosition() {
        Followed sibling = pipeline.start(true);
        Followed table = pipeline.follow(true);
        SnapshotWriter snapshot = pipeline.beginSnapshot(table);
        transact(3, table, sibling);
        Mono<Void> finish = pipeline.copy(table, snapshot);
        transact(3, table, sibling);
        pipeline.awaitEqual(sibling);
        assertThat(pipeline.frontier(table.subsource()).started()).isFalse();

        finish.block();
        transact(10, table, sibling);
        pipeline.awaitEqual(table);
        pipeline.awaitEqual(sibling);
    }

    @Test
    void aSnapshotWaitsForTheLogToReachItsPosition() {
        Followed table = pipeline.follow(true);
        SnapshotWriter snapshot = pipeline.beginSnapshot(table);
        table.model().insert(row(1, "5", "a", 0));
        snapshot.append(List.of(table.model().snapshot()))
                .then(snapshot.finish(110))
                .block();
        pipeline.commitUpstream();
        pipeline.awaitEqual(table);
    }

    @Test
    void aNewSubsourceFillsFromTheMirrorWhileItChanges() {
        Followed first = pipeline.start(true);
        List<Followed> exports = new ArrayList<>();
        for (int count = 0; count < 4; count++) {
            transact(3, first);
            exports.add(pipeline.export(first));
        }
        pipeline.whileStopped(() -> exports.add(pipeline.export(first)));
        transact(3, first);
        exports.forEach(pipeline::awaitEqual);
    }

    @Test
    void aTransactionInPiecesShowsAtOneTimeInAllTables() {
        Followed left = pipeline.start(true);
        Followed right = pipeline.start(false);
        long before = pipeline.frontier(right.subsource()).lastChange();
        String filler = "x".repeat(1 << 18);
        // More pieces than are held apart, and more bytes than a commit aims for.
        for (int id = 0; id < 40; id++) {
            left.model().insert(row(id, "1", filler, 0));
            pipeline.logPiece();
        }
        right.model().insert(row(1, "1", "a", 0));
        pipeline.commitUpstream();
        pipeline.awaitEqual(left);

        long time = pipeline.frontier(right.subsource()).lastChange();
        assertThat(store.collections().changes(left.subsource(), before, time).block())
                .extracting(TimedDelta::time)
                .containsExactly(time);
    }

    @Test
    void aFailedCastIsAnErrorUntilItsRowIsMended() {
        Followed table = pipeline.start(true);
        table.model().insert(row(7, "many", "a", 0));
        pipeline.commitUpstream();
        pipeline.awaitApplied();
        RowError error = RowError.read(
                pipeline.contents(table.subsource()).errors().batches().get(0), 0);
        assertThat(error.upstreamKey()).isEqualTo("7");
        assertThat(error.value()).isEqualTo("many");

        table.model().log(Operations.UPDATE, row(7, "3", "a", 0));
        pipeline.whileStopped(pipeline::commitUpstream);
        pipeline.awaitApplied();
        Delta mended = pipeline.contents(table.subsource());
        assertThat(mended.errors().isEmpty()).isTrue();
        assertThat(ModelTable.texts(mended.rows())).isEqualTo(Map.of(List.of("3", "7"), 1L));
    }

    @Test
    void aDroppedTableLeavesItsSiblingAlone() {
        Followed dropped = pipeline.start(true);
        Followed sibling = pipeline.start(true);
        transact(3, dropped, sibling);
        pipeline.drop(dropped);
        transact(3, dropped, sibling);
        pipeline.awaitEqual(sibling);
    }

    @Test
    void damageIsReportedUntilItIsMendedAndLosesNothing() {
        Followed table = pipeline.start(true);
        String flipByte = "UPDATE freshet.log_entry SET data = set_byte(data, 20, get_byte(data, 20) # 255)";
        pipeline.whileStopped(() -> {
            transact(1, table);
            pipeline.forgetRecentEntries();
            database.execute(flipByte);
        });
        Pipeline.until(() -> pipeline.status().failure() != null);
        assertThat(pipeline.status().failure().code()).isEqualTo(ErrorCode.DAMAGED_DATA);

        database.execute(flipByte);
        pipeline.awaitEqual(table);
        Pipeline.until(() -> pipeline.status().failure() == null);
    }

    private String logEntries() {
        return database.value("SELECT count(*) FROM freshet.log_entry WHERE source_id = " + pipeline.source.id());
    }
}
