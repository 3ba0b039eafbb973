package dev.freshet.store.collection;

import static dev.freshet.store.Shop.ORDER;
import static dev.freshet.store.Shop.delta;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.RowOrder;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecentCommitsTest {
    private static final long ID = 4;

    private final RecentCommits recent = new RecentCommits();

    @Test
    void givesEachChangeOnceAndKeepsLaterOnes() {
        recent.started(ID, 10, List.of(delta(1), delta()));
        change(10, 20);
        change(20, 30);

        assertThat(times(0, 20, 25)).contains(List.of(10L, 20L));
        assertThat(times(10, 20, 25)).isEmpty();
        assertThat(times(25, 30, 30)).contains(List.of(30L));
    }

    @Test
    void givesNothingAcrossACommitThatAnotherProcessMade() {
        recent.started(ID, 10, List.of());
        change(10, 20);
        change(30, 40);

        assertThat(times(10, 40, 40)).isEmpty();
    }

    @Test
    void keepsNothingUntilAReaderAsks() {
        change(10, 20);
        assertThat(times(10, 20, 20)).isEmpty();

        change(20, 30);
        assertThat(times(20, 30, 30)).contains(List.of(30L));
    }

    @Test
    void givesNothingInAnotherOrder() {
        recent.started(ID, 10, List.of(delta(1)));

        assertThat(recent.take(ID, RowOrder.of(ORDER.types(), List.of(1)), 0, 10, 10))
                .isEmpty();
    }

    private void change(long after, long time) {
        recent.changed(ID, after, time, List.of(new TimedDelta(time, delta(time))));
    }

    private Optional<List<Long>> times(long after, long lastChange, long through) {
        return recent.take(ID, ORDER, after, lastChange, through)
                .map(deltas -> deltas.stream().map(TimedDelta::time).toList());
    }
}
