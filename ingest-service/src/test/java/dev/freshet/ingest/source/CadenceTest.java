package dev.freshet.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CadenceTest {
    private static final long MILLISECOND = 1_000_000;

    private final Cadence cadence = new Cadence(0);
    private long now;

    @Test
    void aBusySourceRestsForTwiceWhatAnAppendTakes() {
        append(100, 2);
        assertThat(append(3, 2)).containsExactly(4L, 4L, 4L);
    }

    @Test
    void aSlowAppendIsFollowedByNoRest() {
        append(100, 2);
        assertThat(append(1, 40)).containsExactly(0L);
    }

    @Test
    void aStallEarnsNoBurst() {
        append(100, 2);
        now += 60 * MILLISECOND;
        assertThat(append(3, 2)).containsExactly(4L, 4L, 4L);
    }

    @Test
    void aQuietSourceGetsABurstAndNoMore() {
        append(100, 2);
        now += 200 * MILLISECOND;
        assertThat(append(4, 2)).containsOnly(0L);
        assertThat(append(5, 2)).endsWith(4L, 4L);
    }

    /** A commit and the marker of a read that waits for it. */
    @Test
    void pairsThatLeaveRoomNeverWait() {
        for (int pair = 0; pair < 100; pair++) {
            assertThat(append(2, 2)).containsOnly(0L);
            now += 10 * MILLISECOND;
        }
    }

    /** Appends as soon as it may, and gives the rest after each in milliseconds. */
    private List<Long> append(int count, long millis) {
        return LongStream.range(0, count)
                .mapToObj(index -> {
                    long ended = now + millis * MILLISECOND;
                    long wait = cadence.waitAfter(now, ended);
                    now = ended + wait;
                    return Math.round((double) wait / MILLISECOND);
                })
                .toList();
    }
}
