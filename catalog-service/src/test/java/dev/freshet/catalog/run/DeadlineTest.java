package dev.freshet.catalog.run;

import dev.freshet.store.database.ConflictException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class DeadlineTest {
    private final Deadline deadline = new Deadline(Duration.ofSeconds(1));

    @Test
    void aCommitUnderWayOutlastsTheTimeout() {
        StepVerifier.withVirtualTime(() -> deadline.limit(deadline.uninterrupted(slowly(Mono.just("committed")))))
                .thenAwait(Duration.ofMinutes(1))
                .expectNext("committed")
                .verifyComplete();
    }

    @Test
    void aCommitRefusedAfterTheTimeoutIsNotTriedAgain() {
        Mono<String> refused = Mono.error(new ConflictException("stale"));

        StepVerifier.withVirtualTime(() -> deadline.limit(deadline.uninterrupted(slowly(refused))
                        .onErrorResume(conflict -> deadline.uninterrupted(Mono.just("committed")))))
                .thenAwait(Duration.ofMinutes(1))
                .verifyErrorMessage("timed out after 1 s while waiting for its turn; nothing was changed");
    }

    @Test
    void noCommitStartsAfterTheCallerHasLeft() {
        deadline.limit(Mono.never()).subscribe().dispose();

        StepVerifier.create(deadline.uninterrupted(Mono.just("committed"))).verifyComplete();
    }

    private static Mono<String> slowly(Mono<String> outcome) {
        return Mono.delay(Duration.ofSeconds(10)).then(outcome);
    }
}
