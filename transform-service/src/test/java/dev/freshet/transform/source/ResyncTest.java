package dev.freshet.transform.source;

import static dev.freshet.transform.ModelTable.row;
import static dev.freshet.transform.ModelTable.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.service.work.Workers;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.source.Operations;
import dev.freshet.store.source.SnapshotWriter;
import dev.freshet.transform.source.Pipeline.Followed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResyncTest extends PipelineFixture {
    @Test
    void aResyncOfUnchangedDataWritesNothingToSubsources() {
        Followed keyed = pipeline.start(true);
        Followed keyless = pipeline.start(false);
        transact(10, keyed, keyless);
        pipeline.awaitEqual(keyed);
        long before = pipeline.frontier(keyed.subsource()).upper() - 1;

        pipeline.newEpoch();
        for (Followed table : List.of(pipeline.repair(keyed), pipeline.repair(keyless))) {
            pipeline.awaitEqual(table);
            assertThat(table.model().expectedMirror()).isNotEmpty();
            assertThat(pipeline.frontier(table.subsource()).lastChange()).isLessThanOrEqualTo(before);
        }
    }

    @Test
    void aRepairAndAllThatHappenedMeanwhileShowAtOneTime() {
        Followed lost = pipeline.start(true);
        Followed sibling = pipeline.start(true);
        long before = pipeline.frontier(sibling.subsource()).upper() - 1;
        pipeline.lose(lost);
        for (int id = 0; id < 3; id++) {
            lost.model().insert(row(id, "1", "a", 0));
            sibling.model().insert(row(id, "2", "a", 0));
            pipeline.commitUpstream();
            pipeline.awaitOperations(id + 1);
        }

        Followed repaired = pipeline.repair(lost);
        pipeline.awaitEqual(repaired);
        pipeline.awaitEqual(sibling);
        assertThat(changeTimes(sibling, before)).hasSize(1).isEqualTo(changeTimes(repaired, before));
    }

    @Test
    void aSnapshotDoesNotJoinAtAHigherPositionOfAnEarlierEpoch() {
        Followed table = pipeline.start(true);
        pipeline.newEpoch();
        Followed successor = pipeline.succeed(table);
        SnapshotWriter snapshot = pipeline.beginSnapshot(successor);
        table.model().insert(row(1, "5", "a", 0));
        snapshot.append(List.of(table.model().snapshot()))
                .then(snapshot.finish(20))
                .block();

        try (Workers workers = new Workers("test", 1, 16)) {
            LoadedMirror loaded = LoadedMirror.load(store, successor.mirror(), workers, () -> 1)
                    .block();
            assertThat(loaded.canJoin(1, 110)).isFalse();
        }
        pipeline.commitUpstream();
        pipeline.awaitEqual(successor);
    }

    @Test
    void aWiderSuccessorTakesOverWithNoHold() {
        Followed table = pipeline.start(true);
        Followed wider = pipeline.succeed(table);
        SnapshotWriter snapshot = pipeline.beginSnapshot(wider);
        pipeline.whileStopped(() -> transact(3, table));
        pipeline.awaitEqual(table);

        pipeline.copy(wider, snapshot).block();
        transact(3, table);
        pipeline.awaitEqual(wider);
    }

    @Test
    void aMirrorThatDivergesGoesStaleAndHeals() {
        Followed table = pipeline.start(true);
        table.model().log(Operations.UPDATE, row(99, "1", "a", 0));
        transact(2, table);
        Pipeline.until(() -> pipeline.frontier(table.mirror()).stale());
        assertThat(pipeline.frontier(table.mirror()).failure().error().detail())
                .contains("public.orders", "upstream key 99");
        assertThat(store.statuses()
                        .lastErrors()
                        .block()
                        .get(pipeline.source.id())
                        .detail())
                .contains("upstream key 99");

        pipeline.awaitEqual(pipeline.repair(table));
    }

    @Test
    void aBrokenSubsourceIsOneErrorThatHoldsNothingUpAndLeavesWhenItHeals() {
        Followed table = pipeline.start(true);
        Followed sibling = pipeline.start(true);
        table.model().insert(row(1, "1", "a", 0));
        table.model().insert(row(2, "many", "a", 0));
        pipeline.commitUpstream();
        pipeline.awaitEqual(table);
        pipeline.lose(table);
        transact(2, sibling);

        pipeline.redefine(table.subsource().brokenBy("its column is gone"));
        pipeline.awaitEqual(sibling);
        pipeline.whileStopped(() -> transact(2, sibling));
        pipeline.awaitEqual(sibling);
        assertBroken(table, "its column is gone");
        assertThat(texts(pipeline.contents(table.subsource()).rows()))
                .isEqualTo(table.model().expectedRows());

        Followed healing = pipeline.succeed(table);
        transact(2, sibling, healing);
        pipeline.awaitEqual(sibling);
        assertBroken(table, "its column is gone");
        pipeline.copy(healing, pipeline.beginSnapshot(healing)).block();
        pipeline.commitUpstream();
        pipeline.awaitEqual(healing);
    }

    @Test
    void aSubsourceThatBreaksBeforeItStartsStartsWithItsError() {
        Followed table = pipeline.follow(true);
        pipeline.lose(table);
        pipeline.redefine(table.subsource().brokenBy("its table is gone"));
        Pipeline.until(() -> pipeline.frontier(table.subsource()).started());
        assertBroken(table, "its table is gone");
    }

    @Test
    void theLogWaitsForADriftedMirrorToBeRefreshed() {
        Followed table = pipeline.start(true);
        pipeline.markDrifted(table);
        long driftedAt = pipeline.frontier(table.mirror()).driftedAt();
        pipeline.markDrifted(table);
        store.marks().clearDrift(table.mirror().id(), driftedAt).block();
        table.model().insert(row(1, "1", "a", 0));
        pipeline.commitUpstream();
        for (int wakeUp = 0; wakeUp < 10; wakeUp++) {
            store.timeline().tick(Duration.ZERO).block();
            assertThat(pipeline.contents(table.subsource()).isEmpty()).isTrue();
        }

        store.marks()
                .clearDrift(
                        table.mirror().id(), pipeline.frontier(table.mirror()).driftedAt())
                .block();
        pipeline.awaitEqual(table);
    }

    @Test
    void aLongHoldKeepsOnlyNetChanges() {
        Followed lost = pipeline.start(true);
        Followed busy = pipeline.start(true);
        pipeline.lose(lost);
        busy.model().insert(row(1, "1", "a", 0));
        int megabyte = 1 << 20;
        for (int update = 1; update <= 15; update++) {
            busy.model().log(Operations.UPDATE, row(1, "1", "x".repeat(2 * megabyte) + update, 0));
            pipeline.commitUpstream();
            pipeline.awaitOperations(1 + update);
        }
        // Kept apart, the old and new rows of these updates would take 58 megabytes.
        assertThat(pipeline.heldBytes()).isLessThan(40.0 * megabyte);

        busy.model().log(Operations.UPDATE, row(1, "1", "a", 0));
        pipeline.awaitEqual(pipeline.repair(lost));
        pipeline.awaitEqual(busy);
    }

    /** Each table goes through any order of loss, succession, copying, breakage and restarts, while all are written. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void everyTimeShowsAStateThatUpstreamHad(long seed) {
        random.setSeed(seed + Long.getLong("seed", 0));
        Followed[] tables = {pipeline.start(true), pipeline.start(false), pipeline.start(true)};
        long start = pipeline.frontier(tables[2].subsource()).upper() - 1;
        List<List<Shown>> history = new ArrayList<>(List.of(upstream(tables)));
        for (int round = 0; round < 60; round++) {
            int index = random.nextInt(tables.length);
            switch (random.nextInt(12)) {
                case 0, 1 -> pipeline.lose(tables[index]);
                case 2 -> pipeline.newEpoch();
                case 3 -> pipeline.whileStopped(() -> {});
                case 4 -> tables[index] = pipeline.succeed(tables[index]);
                case 5 -> {
                    pipeline.lose(tables[index]);
                    pipeline.redefine(tables[index].subsource().brokenBy("round " + round));
                }
                case 6, 7 -> repairAll(tables);
                case 8 -> {
                    repairAll(tables);
                    Arrays.stream(tables).forEach(pipeline::awaitEqual);
                }
                default -> tables[index] = pipeline.repair(tables[index]);
            }
            transact(1, tables);
            history.add(upstream(tables));
        }
        repairAll(tables);
        Arrays.stream(tables).forEach(pipeline::awaitEqual);

        int reached = 0;
        for (long time : Arrays.stream(tables)
                .flatMap(table -> changeTimes(table, start).stream())
                .sorted()
                .distinct()
                .toList()) {
            List<Shown> shown = Arrays.stream(tables)
                    .map(table -> Shown.of(pipeline.contents(table.subsource(), time)))
                    .toList();
            while (reached < history.size() && !agree(shown, history.get(reached))) {
                reached++;
            }
            assertThat(reached)
                    .as("a state of upstream, no earlier than the last one shown, that is %s", shown)
                    .isLessThan(history.size());
        }
    }

    private record Shown(Map<List<String>, Long> rows, Map<List<String>, Long> errors) {
        static Shown of(Delta contents) {
            return new Shown(texts(contents.rows()), texts(contents.errors()));
        }

        boolean isBroken() {
            return errors.keySet().stream().anyMatch(error -> error.get(0).equals("upstream_changed"));
        }
    }

    private static List<Shown> upstream(Followed[] tables) {
        return Arrays.stream(tables)
                .map(table ->
                        new Shown(table.model().expectedRows(), table.model().expectedErrors()))
                .toList();
    }

    private static boolean agree(List<Shown> shown, List<Shown> upstream) {
        return IntStream.range(0, shown.size())
                .allMatch(
                        index -> shown.get(index).isBroken() || shown.get(index).equals(upstream.get(index)));
    }

    private void repairAll(Followed[] tables) {
        for (int index = 0; index < tables.length; index++) {
            tables[index] = pipeline.repair(tables[index]);
        }
    }

    private List<Long> changeTimes(Followed table, long after) {
        long through = pipeline.frontier(table.subsource()).upper() - 1;
        return store.collections().changes(table.subsource(), after, through).block().stream()
                .map(TimedDelta::time)
                .toList();
    }

    private void assertBroken(Followed table, String reason) {
        String message = "\"" + table.subsource().name() + "\" is broken: " + reason;
        assertThat(texts(pipeline.contents(table.subsource()).errors()))
                .isEqualTo(Map.of(Arrays.asList("upstream_changed", message, null, null), 1L));
        assertThat(pipeline.frontier(table.subsource()).fedBy()).isZero();
    }
}
