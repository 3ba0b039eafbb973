package dev.freshet.service.api;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Duration;

/** Lengths of time that requests give in seconds. */
public final class Timeouts {
    public static final Duration DEFAULT = Duration.ofSeconds(30);

    private static final long MAX_SECONDS = 31_536_000;

    private Timeouts() {}

    public static Duration duration(String field, double seconds) {
        if (seconds > 0 && seconds <= MAX_SECONDS) {
            return Duration.ofMillis((long) Math.ceil(seconds * 1000));
        }
        throw new FreshetException(ErrorCode.INVALID_PARAMETER, field + " must be above 0 and at most " + MAX_SECONDS);
    }
}
