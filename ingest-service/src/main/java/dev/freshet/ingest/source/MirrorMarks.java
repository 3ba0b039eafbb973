package dev.freshet.ingest.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.StreamGap;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.ingest.upstream.Verdict.Drift;
import dev.freshet.model.catalog.Source;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.Marks;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Tells the store what one session finds wrong with its mirrors, each thing once. */
final class MirrorMarks {
    private static final Logger LOG = LoggerFactory.getLogger(MirrorMarks.class);

    private final Marks marks;
    private final Lease lease;
    private final Source source;
    private final Set<Long> stale = ConcurrentHashMap.newKeySet();
    private final Sinks.Many<Integer> staleCount = Sinks.many().replay().latestOrDefault(0);
    private volatile Map<Long, Drift> drifts = Map.of();

    MirrorMarks(Marks marks, Lease lease, Source source) {
        this.marks = marks;
        this.lease = lease;
        this.source = source;
    }

    /** Signals at once, and whenever this has marked another mirror stale. */
    Flux<Integer> changes() {
        return staleCount.asFlux();
    }

    /** One call at a time. */
    Mono<Void> store(Verdict verdict) {
        Map<Long, Drift> marked = drifts;
        drifts = verdict.drifts();
        return Flux.fromIterable(verdict.failures().entrySet())
                .filter(failure -> !stale.contains(failure.getKey()))
                .concatMap(failure -> markStale(failure.getKey(), failure.getValue()))
                .thenMany(Flux.fromIterable(verdict.drifts().entrySet()))
                .filter(drift -> !drift.getValue().equals(marked.get(drift.getKey())))
                .concatMap(drift -> marks.markDrifted(lease, drift.getKey()))
                .then();
    }

    /** Marks every mirror stale, and then fails with the reason. */
    Mono<Void> endEpoch(StreamGap gap) {
        return marks.markSourceStale(lease, source.id(), gap.reason()).then(Mono.error(gap.reason()));
    }

    private Mono<Void> markStale(long mirrorId, FreshetException reason) {
        return marks.markStale(lease, mirrorId, reason).doOnSuccess(done -> {
            LOG.warn("Source {}: {}", source.name(), reason.detail());
            stale.add(mirrorId);
            staleCount.emitNext(stale.size(), Sinks.EmitFailureHandler.FAIL_FAST);
        });
    }
}
