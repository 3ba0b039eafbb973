package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.SourceFrontier;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** One read's wait for everything that its sources' upstreams have committed. It is used by one thread at a time. */
final class UpstreamBarrier {
    private static final Duration RETRY_DELAY = Duration.ofMillis(250);

    private final IngestApi ingest;
    private final CatalogApi catalog;
    private final Progress progress;
    private final Map<Long, Long> sequences = new ConcurrentHashMap<>();
    private final Set<Long> applied = new HashSet<>();
    private final Set<Long> lookedAt = new HashSet<>();
    private long time;

    UpstreamBarrier(IngestApi ingest, CatalogApi catalog, Progress progress) {
        this.ingest = ingest;
        this.catalog = catalog;
        this.progress = progress;
    }

    /** Whether it is known, for each source, how far its change log must be applied. */
    boolean hasAsked(List<Source> sources) {
        return sources.stream().allMatch(source -> sequences.containsKey(source.id()));
    }

    Mono<Void> ask(List<Source> sources) {
        List<Source> unasked = sources.stream()
                .filter(source -> !sequences.containsKey(source.id()))
                .toList();
        progress.waitingFor(unasked.stream().map(UpstreamBarrier::upstreamOf).collect(Collectors.joining(" and ")));
        return Flux.fromIterable(unasked).flatMap(this::ask).then();
    }

    /**
     * Whether all that was asked for has been applied. If so, it shows from {@link #time()} on.
     *
     * @param inputs whose resyncs must be over too. The log need not show one, if upstream has nothing new.
     */
    boolean isPassed(List<Source> sources, List<Lineage> inputs, Frontiers frontiers) {
        for (Source source : sources) {
            Cursor cursor =
                    frontiers.source(source.id()).map(SourceFrontier::applied).orElse(null);
            if (cursor == null || applied.contains(source.id())) {
                continue;
            }
            long missing = Objects.requireNonNull(sequences.get(source.id())) - cursor.sequence();
            if (missing > 0) {
                progress.waitingFor(
                        "source \"" + source.name() + "\" to apply its change log, with " + missing + " entries to go");
                return false;
            }
            if (inputs.stream().anyMatch(input -> input.isResyncing(source.id(), frontiers))) {
                progress.waitingFor("source \"" + source.name() + "\" to resync");
                return false;
            }
            // Noted once, or a view on a busy source would never catch up with it.
            applied.add(source.id());
            time = Math.max(time, cursor.time());
        }
        return true;
    }

    /**
     * The change log does not show that a dropped column or table is back, so the catalog is asked to look, once for
     * each source that has been applied and has a broken input. Empty if there is none to ask about.
     */
    Optional<Mono<Void>> heal(List<Lineage> inputs) {
        List<Long> due = inputs.stream()
                .flatMap(Lineage::brokenSources)
                .distinct()
                .filter(id -> applied.contains(id) && !lookedAt.contains(id))
                .toList();
        if (due.isEmpty()) {
            return Optional.empty();
        }
        lookedAt.addAll(due);
        // Their times are noted again after the refill, which a view shows only once it has caught up.
        due.forEach(applied::remove);
        progress.waitingFor("upstream to say whether a dropped column or table is back");
        return Optional.of(Flux.fromIterable(due)
                .flatMap(id -> catalog.heal(new CatalogApi.HealRequest(id)))
                .then());
    }

    long time() {
        return time;
    }

    private Mono<Long> ask(Source source) {
        return Mono.defer(() -> ingest.awaitUpstream(new IngestApi.AwaitRequest(source.id(), progress.timeForCall())))
                .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, RETRY_DELAY)
                        .filter(failure -> failure instanceof FreshetException known
                                && known.code() == ErrorCode.SERVICE_UNAVAILABLE)
                        .doBeforeRetry(retry -> progress.waitingFor(
                                upstreamOf(source) + ": " + retry.failure().getMessage())))
                .doOnNext(sequence -> sequences.put(source.id(), sequence));
    }

    private static String upstreamOf(Source source) {
        return "the upstream of source \"" + source.name() + "\"";
    }
}
