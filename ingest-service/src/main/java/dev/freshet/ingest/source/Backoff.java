package dev.freshet.ingest.source;

import dev.freshet.store.database.LeaseLostException;
import java.time.Duration;
import reactor.util.retry.Retry;
import reactor.util.retry.RetryBackoffSpec;

/** How work that must go on is tried again. */
final class Backoff {
    private static final Duration FIRST = Duration.ofMillis(100);

    private Backoff() {}

    /** Without end, unless the lease has been lost. An element of the retried flux starts the delays afresh. */
    static RetryBackoffSpec upTo(Duration longest) {
        return Retry.backoff(Long.MAX_VALUE, FIRST)
                .maxBackoff(longest)
                .transientErrors(true)
                .filter(failure -> !(failure instanceof LeaseLostException));
    }
}
