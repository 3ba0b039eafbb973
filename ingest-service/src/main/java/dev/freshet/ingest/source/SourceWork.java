package dev.freshet.ingest.source;

import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.problem.Failures;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The leases that ingest wants, and the work under each. */
public final class SourceWork {
    private static final Logger LOG = LoggerFactory.getLogger(SourceWork.class);

    private final Store store;
    private final Upstreams upstreams;
    private final Meters allMeters;
    private final Sinks.Many<Long> forgotten = Sinks.many().replay().latest();

    public SourceWork(Store store, Upstreams upstreams, Meters allMeters) {
        this.store = store;
        this.upstreams = upstreams;
        this.allMeters = allMeters;
    }

    /** Every source, live or retired, by the name of its lease. */
    public Flux<Map<String, Assignment>> wanted() {
        return Flux.<Object>merge(store.catalog().updates(), forgotten.asFlux())
                .onBackpressureLatest()
                .concatMap(signal -> assignments().retryWhen(Backoff.upTo(Duration.ofSeconds(5))), 0);
    }

    /** Runs until it is cancelled or the lease is lost. */
    public Mono<Void> run(Lease lease, Assignment assignment) {
        if (assignment.retired()) {
            return retire(assignment).then(Mono.never());
        }
        return Mono.using(
                () -> new SourceMeters(allMeters, assignment.source().name()),
                meters -> new SourceOwner(store, lease, assignment, upstreams, meters).run());
    }

    /** The retired are read last, so that a source dropped meanwhile is among them. */
    private Mono<Map<String, Assignment>> assignments() {
        return store.catalog()
                .current()
                .flatMap(catalog -> store.catalog()
                        .retired()
                        .map(retired -> Stream.concat(
                                        catalog.all(Source.class).stream()
                                                .map(source -> Assignment.of(catalog, source)),
                                        retired.stream()
                                                .map(each -> new Assignment(each.source(), each.sealedOptions(), true)))
                                .collect(Collectors.toMap(
                                        Assignment::resource, Function.identity(), (live, gone) -> gone))));
    }

    private Mono<Void> retire(Assignment assignment) {
        long sourceId = assignment.source().id();
        return store.catalog()
                .retired()
                // Another replica may have done it already.
                .filter(retired ->
                        retired.stream().anyMatch(each -> each.source().id() == sourceId))
                .flatMap(retired -> Mono.using(() -> upstreams.open(assignment), Upstream::cleanUp)
                        .then(store.catalog().forget(sourceId)))
                .doOnError(failure -> LOG.warn(
                        "Cannot clean the upstream of dropped {} yet: {}",
                        assignment,
                        Failures.explain(failure).detail()))
                .retryWhen(Backoff.upTo(Duration.ofSeconds(30)))
                .then(Mono.fromRunnable(() -> announceForgotten(sourceId)));
    }

    private synchronized void announceForgotten(long sourceId) {
        forgotten.emitNext(sourceId, Sinks.EmitFailureHandler.FAIL_FAST);
    }
}
