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
    public static final LeaseTiming DEFAULT = new LeaseTiming(
            Duration.ofSeconds(15), Duration.ofSeconds(1), Duration.ofMillis(100), Duration.ofSeconds(5));
}
