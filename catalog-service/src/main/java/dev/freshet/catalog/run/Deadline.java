package dev.freshet.catalog.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.ConflictException;
import java.math.BigDecimal;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** One request's timeout, which never falls while a commit is under way. So a timeout means that nothing changed. */
final class Deadline {
    private final Duration timeout;
    private String awaited = "its turn";
    private boolean over;
    private boolean committing;

    Deadline(Duration timeout) {
        this.timeout = timeout;
    }

    /** Fails {@code work} at the timeout. After that, or once the caller has left, no commit starts. */
    <T> Mono<T> limit(Mono<T> work) {
        Mono<T> expiry = Mono.delay(timeout).flatMap(tick -> end() ? Mono.error(timedOut()) : Mono.never());
        return Mono.firstWithSignal(expiry, work.switchIfEmpty(Mono.error(this::timedOut)))
                .doOnCancel(this::end);
    }

    /** Runs a commit to its end, or is empty if it is too late to start one. */
    <T> Mono<T> uninterrupted(Mono<T> commit) {
        return Mono.defer(
                () -> beginCommit() ? commit.doOnError(ConflictException.class, refused -> endCommit()) : Mono.empty());
    }

    synchronized void waitingFor(String what) {
        awaited = what;
    }

    synchronized boolean isOver() {
        return over;
    }

    /** Returns whether the request can be failed now. */
    private synchronized boolean end() {
        over = true;
        return !committing;
    }

    private synchronized boolean beginCommit() {
        committing = !over;
        return committing;
    }

    private synchronized void endCommit() {
        committing = false;
    }

    private synchronized FreshetException timedOut() {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        return new FreshetException(
                        ErrorCode.TIMEOUT,
                        "timed out after " + seconds + " s while waiting for " + awaited + "; nothing was changed")
                .withHint("Raise timeoutSeconds to wait longer.");
    }
}
