package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.Durations;
import java.time.Duration;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What one read is waiting for, so that its timeout can say. */
public final class Progress {
    /** How long a read that has timed out may spend on finding out why. */
    private static final Duration INQUIRY = Duration.ofMillis(500);

    /** Another service gives up this much sooner than the read, since it knows better what it waited for. */
    private static final Duration CALL_MARGIN = Duration.ofMillis(100);

    private final Duration timeout;
    private final long startNanos = System.nanoTime();
    private volatile String awaited = "the store";
    private volatile Mono<String> howFar = Mono.empty();

    public Progress(Duration timeout) {
        this.timeout = timeout;
    }

    public void waitingFor(String what) {
        waitingFor(what, Mono.empty());
    }

    /** The detail is subscribed to only at the timeout. */
    public void waitingFor(String what, Mono<String> detail) {
        awaited = what;
        howFar = detail;
    }

    /** The timeout for a call to another service. */
    Duration timeForCall() {
        Duration left = timeout.minusNanos(System.nanoTime() - startNanos).minus(CALL_MARGIN);
        return left.compareTo(CALL_MARGIN) < 0 ? CALL_MARGIN : left;
    }

    /**
     * Cancels {@code work} at the timeout.
     *
     * @param circumstances whatever else may explain a timeout
     */
    public <T> Mono<T> limit(Mono<T> work, Flux<String> circumstances) {
        return work.timeout(
                timeout,
                Mono.defer(() -> Flux.concat(howFar, circumstances)
                        .take(INQUIRY)
                        .onErrorComplete()
                        .startWith("timed out after " + Durations.seconds(timeout) + " while waiting for " + awaited)
                        .collect(Collectors.joining("; "))
                        .flatMap(detail -> Mono.<T>error(new FreshetException(ErrorCode.TIMEOUT, detail)
                                .withHint("Raise timeoutSeconds to wait longer.")))));
    }
}
