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
    void appendsBeginAtMostThirtyMillisecondsApart() {
        append(100, 20);
        assertThat(append(2, 20)).containsExactly(10L, 10L);
    }

    @Test
    void oneSlowAppendLengthensTheIntervalOnlyALittle() {
        append(100, 2);
        assertThat(append(1, 20)).containsExactly(0L);
        assertThat(append(1, 2).get(0)).isBetween(5L, 10L);
    }

    @Test
    void aStallEarnsNoBurst() {
        append(100, 2);
        now += 60 * MILLISECOND;
        assertThat(append(3, 2)).containsExactly(4L, 4L, 4L);
    }

    @Test
    void aQuietSourceGetsABurstAndNoMore() {
        for (int commit = 0; commit < 100; commit++) {
            append(1, 2);
            now += 200 * MILLISECOND;
        }
        assertThat(append(4, 2)).containsOnly(0L);
        assertThat(append(5, 2)).endsWith(4L, 4L);
    }

    /** A commit and the marker of a read that waits for it. */
    @Test
    void pairsThatLeaveRoomDoNotWaitOnceALoadIsOver() {
        append(100, 2);
        now += 15 * MILLISECOND;
        append(2, 2);
        for (int pair = 0; pair < 100; pair++) {
            now += 15 * MILLISECOND;
            assertThat(append(2, 2)).containsOnly(0L);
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
