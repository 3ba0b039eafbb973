package dev.freshet.service.lease;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.lease.Leases;
import dev.freshet.store.timeline.Beat;
import java.time.Duration;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Tries for one resource's lease and works under it, again and again. It is stopped by a signal and never cancelled, so
 * that a lease which arrives as it stops is still released.
 */
final class Contender {
    private static final Logger log = LoggerFactory.getLogger(Contender.class);
    static final int RENEWALS_PER_TERM = 3;

    private final Leases leases;
    private final LeaseTiming timing;
    private final String resource;
    private final Function<Lease, Mono<Void>> work;
    private final Sinks.Empty<Void> stopSignal = Sinks.empty();
    private final Sinks.Empty<Void> finishSignal = Sinks.empty();
    private volatile boolean stopped;
    private volatile boolean finished;

    // Attempts follow one another, so these need no lock.
    private boolean workDone;
    private Duration backoff;
    private String lastFailure = "";

    Contender(Leases leases, LeaseTiming timing, String resource, Function<Lease, Mono<Void>> work) {
        this.leases = leases;
        this.timing = timing;
        this.resource = resource;
        this.work = work;
        this.backoff = timing.firstBackoff();
    }

    void startAfter(Mono<Void> predecessor) {
        predecessor
                .then(Mono.defer(this::attempt)
                        .repeat(() -> !stopped && !workDone)
                        .then())
                .doFinally(signal -> {
                    finished = true;
                    finishSignal.tryEmitEmpty();
                })
                .subscribe();
    }

    void stop() {
        stopped = true;
        stopSignal.tryEmitEmpty();
    }

    boolean isStopped() {
        return stopped;
    }

    boolean isGone() {
        return stopped && finished;
    }

    /** Completes when it holds no lease and will ask for none. */
    Mono<Void> finished() {
        return finishSignal.asMono();
    }

    private Mono<Void> attempt() {
        if (stopped) {
            return Mono.empty();
        }
        return leases.acquire(resource, timing.term())
                .map(this::hold)
                .defaultIfEmpty(pause(timing.poll()))
                .flatMap(Function.identity())
                .onErrorResume(this::backOff);
    }

    private Mono<Void> hold(Lease lease) {
        Mono<Void> working = Mono.defer(() -> work.apply(lease)).doOnSuccess(nothing -> workDone = true);
        // A lease that cannot be released expires.
        Mono<Void> release = Mono.defer(() -> leases.release(lease)).onErrorComplete();
        return Mono.firstWithSignal(stopRequested(), keepRenewing(lease), working)
                .materialize()
                .elapsed()
                .flatMap(outcome -> {
                    if (outcome.getT1() >= timing.term().toMillis()) {
                        backoff = timing.firstBackoff();
                        lastFailure = "";
                    }
                    return release.thenReturn(outcome.getT2());
                })
                .dematerialize();
    }

    /** Ends only by failing, when the lease is lost. An outage is no loss: nobody else can take the lease either. */
    private Mono<Void> keepRenewing(Lease lease) {
        return Beat.next(timing.term().dividedBy(RENEWALS_PER_TERM))
                .then(Mono.defer(() -> leases.renew(lease, timing.term())))
                .onErrorComplete(failure -> !(failure instanceof LeaseLostException))
                .repeat()
                .then();
    }

    private Mono<Void> backOff(Throwable failure) {
        if (!stopped && !failure.toString().equals(lastFailure)) {
            lastFailure = failure.toString();
            if (isExpected(failure)) {
                log.warn("Work on {} stopped and will be tried again: {}", resource, failure.getMessage());
            } else {
                log.error("Work on {} failed and will be tried again", resource, failure);
            }
        }
        Duration wait = backoff;
        Duration doubled = wait.multipliedBy(2);
        backoff = doubled.compareTo(timing.longestBackoff()) < 0 ? doubled : timing.longestBackoff();
        return pause(wait);
    }

    private Mono<Void> pause(Duration duration) {
        return Mono.firstWithSignal(stopRequested(), Mono.delay(duration).then());
    }

    /** Off the stopping thread, which holds the loop's lock and must not run the work's clean-up. */
    private Mono<Void> stopRequested() {
        return Mono.defer(() -> stopped ? Mono.empty() : stopSignal.asMono().publishOn(Schedulers.boundedElastic()));
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof LeaseLostException
                || failure instanceof ConflictException
                || (failure instanceof FreshetException explained
                        && explained.code().category() != ErrorCode.Category.INTERNAL);
    }
}
