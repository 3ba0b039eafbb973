package dev.freshet.service.lease;

import java.time.Duration;

/**
 * The pace of a lease loop.
 *
 * @param term how long a silent holder keeps a lease; it renews three times in each
 * @param poll how often to ask for a resource that another process holds
 * @param firstBackoff the wait after a failure, which doubles with each further one up to {@code longestBackoff}
 */
public record LeaseTiming(Duration term, Duration poll, Duration firstBackoff, Duration longestBackoff) {
    /** The usual pace, which a short term quickens. */
    public static LeaseTiming of(Duration term) {
        Duration renewal = term.dividedBy(Contender.RENEWALS_PER_TERM);
        return new LeaseTiming(
                term,
                least(renewal, Duration.ofSeconds(1)),
                Duration.ofMillis(100),
                least(renewal, Duration.ofSeconds(5)));
    }

    private static Duration least(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
