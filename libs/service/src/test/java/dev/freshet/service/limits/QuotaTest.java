package dev.freshet.service.limits;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class QuotaTest {
    private final Quota quota = new Quota(10, "it is full", "Wait.");

    @Test
    void refusesWhatDoesNotFitAndTakesBackHoweverWorkEnds() {
        Disposable holder = holding(4, 7).subscribe();

        StepVerifier.create(holding(3, 4)).verifyErrorMessage("it is full");
        assertThat(quota.used()).isEqualTo(7);
        StepVerifier.create(quota.admit(Mono.fromSupplier(quota::used)))
                .expectNext(8L)
                .verifyComplete();
        holder.dispose();
        assertThat(quota.used()).isZero();
    }

    @Test
    void workThatOutlivesItsRequestTakesNothing() {
        Quota.Share ended = quota.share(Mono::just).block();

        ended.resize(5);

        assertThat(quota.used()).isZero();
    }

    private Mono<Void> holding(long first, long then) {
        return quota.share(share -> {
            share.resize(first);
            share.resize(then);
            return Mono.never();
        });
    }
}
