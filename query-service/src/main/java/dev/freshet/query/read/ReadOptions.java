package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.security.Caller;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Whose a read is, when it is to happen, and how long it may take.
 *
 * @param upstream whether first to wait for all that the upstreams have committed
 * @param minTime 0 for any
 */
public record ReadOptions(
        boolean upstream,
        @Nullable Long asOf,
        long minTime,
        @Nullable Duration maxStaleness,
        Duration timeout,
        Caller caller) {
    public ReadOptions {
        if (asOf != null && minTime > asOf) {
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER, "an answer at time " + asOf + " cannot meet minTime " + minTime);
        }
    }

    /** For going on with an answer at {@code time}, which has already met the other demands. */
    public ReadOptions resumedAt(long time) {
        return new ReadOptions(false, time, 0, null, timeout, caller);
    }
}
