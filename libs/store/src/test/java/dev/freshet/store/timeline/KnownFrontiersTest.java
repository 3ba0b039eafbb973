package dev.freshet.store.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KnownFrontiersTest {
    private static final Duration LONG = Duration.ofHours(1);
    private static final long SOURCE = 1;
    private static final long TABLE = 2;
    private static final long VIEW = 3;

    private int readingsWanted;
    private final KnownFrontiers known = new KnownFrontiers(LONG, () -> readingsWanted++);

    @BeforeEach
    void readOnce() {
        read(10, 0);
    }

    @Test
    void aChangePassesThroughAllThreeCommitsWithNoReading() {
        known.include(new OwnCommit.Logged(SOURCE, 1, 100));
        assertThat(latest().sources().get(SOURCE).loggedSequence()).isEqualTo(1);

        known.include(new OwnCommit.Applied(SOURCE, 10, new Cursor(1, 100, 20), List.of(TABLE)));
        assertThat(latest().collections().get(TABLE).upper()).isEqualTo(21);
        assertThat(latest().collections().get(VIEW).upper()).isEqualTo(20);

        known.include(new OwnCommit.Stepped(VIEW, 11, 21, Long.MAX_VALUE, List.of(20L)));
        assertThat(latest().collections().get(VIEW).upper()).isEqualTo(21);
        assertThat(latest().collections().get(VIEW).lastChange()).isEqualTo(20);
        assertThat(readingsWanted).isZero();
    }

    @Test
    void aCommitAfterAnUnknownTimeTakesAReading() {
        known.include(applied(15, 20));

        assertThat(known.within(LONG)).isNull();
        assertThat(readingsWanted).isEqualTo(1);
    }

    @Test
    void aCommitWaitsForAReadingThatMayLackIt() {
        known.beginReading();
        known.include(applied(10, 20));
        assertThat(latest().clock()).isEqualTo(10);

        assertThat(known.endReading(reading(10, 0)).clock()).isEqualTo(20);
        assertThat(readingsWanted).isZero();
    }

    @Test
    void anEntryIsNotSeenWithoutTheMarkBeforeIt() {
        known.beginReading();
        known.outdate();
        known.include(new OwnCommit.Logged(SOURCE, 1, 100));

        assertThat(known.endReading(reading(10, 0)).sources().get(SOURCE).loggedSequence())
                .isZero();
        assertThat(known.within(LONG)).isNull();
        assertThat(readingsWanted).isEqualTo(1);
    }

    @Test
    void whoFollowsOneAspectHearsOfItAndOfMarksButOfFewOtherCommits() {
        List<Frontiers> heard = new ArrayList<>();
        known.news(Frontiers::sources).subscribe(heard::add);
        List<Frontiers> heardOfCatalog = new ArrayList<>();
        known.news(Frontiers::catalogTime).subscribe(heardOfCatalog::add);
        read(10, 0);

        for (long time = 10; time < 1010; time++) {
            known.include(applied(time, time + 1));
        }
        read(1011, 1011);

        assertThat(heard).hasSize(1002);
        assertThat(heardOfCatalog).hasSizeLessThan(500).last().isEqualTo(latest());
    }

    private static OwnCommit applied(long clockBefore, long time) {
        return new OwnCommit.Applied(SOURCE, clockBefore, new Cursor(0, 0, time), List.of());
    }

    private Frontiers latest() {
        return known.within(LONG).frontiers();
    }

    private void read(long clock, long driftedAt) {
        known.beginReading();
        known.endReading(reading(clock, driftedAt));
    }

    private static Reading reading(long clock, long driftedAt) {
        return new Reading(
                clock,
                1,
                new HashMap<>(Map.of(TABLE, row(List.of(), 0, driftedAt), VIEW, row(List.of(TABLE), 6, 0))),
                new HashMap<>(Map.of(SOURCE, new SourceFrontier(0, 0, new Cursor(0, 0, 5)))));
    }

    private static CollectionRow row(List<Long> inputs, long upper, long driftedAt) {
        return new CollectionRow(
                inputs,
                Long.MAX_VALUE,
                new CollectionFrontier(1, 5, upper, Long.MAX_VALUE, 5, false, 0, driftedAt, null));
    }
}
