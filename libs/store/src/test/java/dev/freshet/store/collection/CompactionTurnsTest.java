package dev.freshet.store.collection;

import static dev.freshet.store.collection.CompactionTurns.HURRIED_INTERVAL;
import static dev.freshet.store.collection.CompactionTurns.INTERVAL;
import static dev.freshet.store.collection.CompactionTurns.MOST_HURRIED_BATCHES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.store.collection.CompactionTurns.Outcome;
import dev.freshet.store.collection.CompactionTurns.Turn;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompactionTurnsTest {
    private static final long SECOND = 1_000_000;
    private static final long ID = 4;

    private final CompactionTurns turns = new CompactionTurns();
    private long clock = 1000 * SECOND;
    private long catalogTime = 1;
    private long lastChange = 1;

    @Test
    void passesHurryOnlyWhileBatchesGatherQuickly() {
        assertThat(changeAndPass(false, 10)).isEqualTo(Turn.DUE);
        assertThat(turns.interval()).isEqualTo(INTERVAL);

        assertThat(changeAndPass(true, 10)).isEqualTo(Turn.IF_GATHERED);
        for (int pass = 0; pass < 4; pass++) {
            assertThat(turns.interval()).isEqualTo(HURRIED_INTERVAL);
            changeAndPass(false, 10);
        }
        assertThat(turns.interval()).isEqualTo(INTERVAL);
    }

    @Test
    void aLongHistoryHurriesNoPass() {
        changeAndPass(false, MOST_HURRIED_BATCHES);
        changeAndPass(true, MOST_HURRIED_BATCHES + 1);

        assertThat(turns.interval()).isEqualTo(INTERVAL);
    }

    @Test
    void aLongHistorySitsOutThePassesThatAnotherCollectionHurries() {
        long mirror = ID + 1;
        List<Long> taken = new ArrayList<>();
        for (int pass = 0; pass < 9; pass++) {
            if (changeAndPass(true, MOST_HURRIED_BATCHES + 1) != Turn.NONE) {
                taken.add(clock);
            }
            turns.taken(Turn.IF_GATHERED, mirror, frontier(), clock, new Outcome(false, 10));
        }

        assertThat(taken).containsExactly(1002 * SECOND, 1004 * SECOND, 1006 * SECOND);
    }

    @Test
    void aCollectionThatChangesSlowlyHasATurnEveryHalfMinute() {
        List<Long> due = new ArrayList<>();
        for (int pass = 0; pass < 40; pass++) {
            if (changeAndPass(false, 10) == Turn.DUE) {
                due.add(clock / SECOND);
            }
        }

        assertThat(due).containsExactly(1002L, 1032L, 1062L);
    }

    @Test
    void anIdleCollectionHasATurnEveryTenSecondsUntilItIsFinishedAndAgainAfterADefinition() {
        List<Long> idle = new ArrayList<>();
        for (int pass = 0; pass < 30; pass++) {
            catalogTime += clock == 1050 * SECOND ? 1 : 0;
            if (pass(false, new Outcome(idle.size() >= 2, 1)) == Turn.IDLE) {
                idle.add(clock / SECOND);
            }
        }

        assertThat(idle).containsExactly(1002L, 1012L, 1022L, 1052L);
    }

    private Turn changeAndPass(boolean gathered, int batchCount) {
        lastChange = clock;
        return pass(gathered, new Outcome(false, batchCount));
    }

    private CollectionFrontier frontier() {
        return new CollectionFrontier(1, 1, clock + 1, Long.MAX_VALUE, lastChange, false, 0, 0, null);
    }

    private Turn pass(boolean gathered, Outcome outcome) {
        clock += turns.interval().toMillis() * 1000;
        CollectionFrontier frontier = frontier();
        if (!turns.begin(new Frontiers(clock, catalogTime, Map.of(ID, frontier), Map.of()))) {
            return Turn.NONE;
        }
        Turn turn = turns.turn(ID, frontier, clock);
        if (turn == Turn.IF_GATHERED ? gathered : turn != Turn.NONE) {
            turns.taken(turn, ID, frontier, clock, outcome);
        }
        return turn;
    }
}
