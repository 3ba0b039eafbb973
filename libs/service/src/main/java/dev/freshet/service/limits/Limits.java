package dev.freshet.service.limits;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The {@code freshet.limits.*} properties, which hold for each process. A small heap lowers those that it could not bear.
 *
 * @param requestSize of one request's body
 * @param resultSize of one result that is not streamed
 * @param queries reads and statements under way, whether they wait, run or are being sent
 * @param rate requests a second from one client, or 0 for any number
 * @param clientTimeout how long a client may send nothing of a body, or take nothing of an answer
 * @param shutdownGrace how long requests under way may go on once the process is told to stop
 */
public record Limits(
        @DefaultValue("16MB") DataSize requestSize,
        @DefaultValue("64MB") DataSize resultSize,
        @DefaultValue("1000") int queries,
        @DefaultValue("10000") int feeds,
        @DefaultValue("0") int rate,

        @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS)
        Duration clientTimeout,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration shutdownGrace) {
    public static final String PREFIX = "freshet.limits";

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final long HEAP_BYTES_PER_FEED = 64 << 10;
    private static final DataSize LEAST_SIZE = DataSize.ofKilobytes(1);
    private static final DataSize GREATEST_SIZE = DataSize.ofGigabytes(1);

    public Limits {
        requireSize("request-size", requestSize);
        requireSize("result-size", resultSize);
        require(queries >= 1, "queries", "at least 1");
        require(feeds >= 1, "feeds", "at least 1");
        require(rate >= 0 && rate <= 1_000_000_000, "rate", "from 0, for no limit, to 1000000000");
        require(
                clientTimeout.toSeconds() >= 1 && clientTimeout.toDays() < 1,
                "client-timeout",
                "at least 1s and under a day");
        require(
                !shutdownGrace.isNegative() && shutdownGrace.toDays() < 1,
                "shutdown-grace",
                "at least 0s and under a day");
    }

    /** For all the bodies that are held at once. Each takes several times its size once it is parsed. */
    public long allRequestBytes() {
        return HEAP_BYTES / 32;
    }

    public long requestBytes() {
        return Math.min(requestSize.toBytes(), allRequestBytes());
    }

    /** For all the results that are being written or sent at once. */
    public long allResultBytes() {
        return HEAP_BYTES / 8;
    }

    public long resultBytes() {
        return Math.min(resultSize.toBytes(), allResultBytes());
    }

    public long openFeeds() {
        return Math.min(feeds, HEAP_BYTES / HEAP_BYTES_PER_FEED);
    }

    /** A size for a message, rounded down. */
    public static String spell(long bytes) {
        return bytes >= 2 << 20 || bytes == 1 << 20 ? (bytes >> 20) + " MB" : (bytes >> 10) + " KB";
    }

    private static void requireSize(String name, DataSize size) {
        require(size.compareTo(LEAST_SIZE) >= 0 && size.compareTo(GREATEST_SIZE) <= 0, name, "from 1KB to 1GB");
    }

    private static void require(boolean holds, String name, String range) {
        if (!holds) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, PREFIX + "." + name + " must be " + range);
        }
    }
}
