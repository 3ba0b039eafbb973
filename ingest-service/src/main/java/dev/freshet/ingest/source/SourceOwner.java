package dev.freshet.ingest.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.problem.Failures;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.lease.Lease;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The work under a live source's lease: one session after another, and the source's status throughout. */
final class SourceOwner {
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofSeconds(5);
    private static final Duration RETAINED_INTERVAL = Duration.ofSeconds(5);

    /** After a session has lasted this long, the next failure is retried at once again. */
    private static final Duration HEALTHY_AFTER = Duration.ofSeconds(20);

    private final Store store;
    private final Lease lease;
    private final Assignment assignment;
    private final Upstreams upstreams;
    private final SourceMeters meters;
    private final StatusReporter status;
    private final Source source;

    SourceOwner(Store store, Lease lease, Assignment assignment, Upstreams upstreams, SourceMeters meters) {
        this.store = store;
        this.lease = lease;
        this.assignment = assignment;
        this.upstreams = upstreams;
        this.meters = meters;
        this.source = assignment.source();
        this.status = new StatusReporter(store.statuses(), lease, source);
    }

    Mono<Void> run() {
        Flux<Long> attempt = Flux.using(
                () -> upstreams.open(assignment),
                upstream -> Flux.merge(
                        Mono.delay(HEALTHY_AFTER),
                        Mono.when(
                                        protect(upstream),
                                        reportRetainedLog(upstream),
                                        source.paused() ? Mono.never() : capture(upstream))
                                .cast(Long.class)));
        return Mono.when(
                status.publish(),
                attempt.retryWhen(Backoff.upTo(LONGEST_RETRY_DELAY).doBeforeRetry(retry -> {
                    // A conflict means only that the source has been dropped, or has a new owner.
                    if (!(retry.failure() instanceof ConflictException)) {
                        meters.interrupted();
                        status.interrupted(Failures.explain(retry.failure()));
                    }
                })));
    }

    private Mono<Void> capture(Upstream upstream) {
        return Mono.using(
                () -> upstream.newSession(status),
                session -> session.takeOver()
                        // This is the check that must follow a take-over: it fails without the lease or the source.
                        .then(store.log().open(lease, source.id()))
                        .flatMap(log -> new Capture(store, lease, source, upstream, session, status, meters).run(log)));
    }

    /** An upstream that is away is the session's to report. */
    private Mono<Void> protect(Upstream upstream) {
        return upstream.protect().retryWhen(Backoff.upTo(LONGEST_RETRY_DELAY));
    }

    /** It matters most when the stream is paused, and no failure of it should interrupt one that is not. */
    private Flux<Void> reportRetainedLog(Upstream upstream) {
        return Flux.interval(Duration.ZERO, RETAINED_INTERVAL)
                .onBackpressureDrop()
                .concatMap(
                        tick -> upstream.retainedBytes()
                                .flatMap(bytes -> store.statuses().reportRetainedLog(lease, source.id(), bytes))
                                .onErrorComplete(FreshetException.class),
                        0);
    }
}
