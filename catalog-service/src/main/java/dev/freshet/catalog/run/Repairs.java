package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Damage;
import dev.freshet.catalog.transaction.Repair;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Repairs sources in the background. Every replica does it: of two that commit on one catalog the store refuses the
 * second, which then finds nothing left to do.
 */
public final class Repairs {
    private static final Logger log = LoggerFactory.getLogger(Repairs.class);
    private static final String WHO = "repair";
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration RELAPSE_PAUSE = Duration.ofMillis(500);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Store store;
    private final IngestApi ingest;
    private final Set<Long> underRepair = ConcurrentHashMap.newKeySet();
    /** For each source with a broken subsource, the clock at which its upstream was last asked. */
    private final Map<Long, Long> lastAsked = new ConcurrentHashMap<>();

    public Repairs(Store store, IngestApi ingest) {
        this.store = store;
        this.ingest = ingest;
    }

    /** Runs until it is cancelled. Each source is repaired on its own, so an upstream that is away delays no other. */
    Mono<Void> run() {
        return store.timeline()
                .updatesTo(Frontiers::catalogTime)
                .concatMap(frontiers -> damageAt(frontiers).onErrorComplete(), 0)
                .doOnNext(all -> lastAsked
                        .keySet()
                        .retainAll(
                                all.stream().map(damage -> damage.source().id()).toList()))
                .flatMapIterable(all -> all, 1)
                .filter(damage ->
                        isDue(damage) && underRepair.add(damage.source().id()))
                .flatMap(
                        damage -> persist(damage.source())
                                .doFinally(signal ->
                                        underRepair.remove(damage.source().id())),
                        Integer.MAX_VALUE)
                .then();
    }

    /** Repairs a source's damage of now, if it has any. */
    Mono<Void> once(long sourceId) {
        return damageTo(sourceId)
                .flatMap(this::repair)
                .retryWhen(Retry.indefinitely().filter(ConflictException.class::isInstance));
    }

    /** What was lost a moment ago often comes straight back, so it is looked for less often as time passes. */
    private boolean isDue(Damage damage) {
        Duration pause = damage.sinceLastLoss().dividedBy(4);
        Duration waited = Duration.of(
                damage.frontiers().clock()
                        - lastAsked.getOrDefault(damage.source().id(), 0L),
                ChronoUnit.MICROS);
        return damage.isUrgent()
                || waited.compareTo(LONGEST_PAUSE) >= 0
                || (waited.compareTo(SHORTEST_PAUSE) >= 0 && waited.compareTo(pause) >= 0);
    }

    /** Repairs a source until nothing holds it any more. */
    private Mono<Void> persist(Source source) {
        return damageTo(source.id())
                .filter(this::isDue)
                .flatMap(damage ->
                        once(source.id()).then(Mono.delay(damage.isRelapse() ? RELAPSE_PAUSE : Duration.ZERO)))
                .hasElement()
                .retryWhen(Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(100))
                        .maxBackoff(Duration.ofSeconds(3))
                        .doBeforeRetry(retry -> {
                            if (retry.totalRetries() == 0) {
                                log.warn(
                                        "Cannot repair source {} yet: {}",
                                        source.name(),
                                        retry.failure().getMessage());
                            }
                        }))
                .repeat()
                .takeWhile(again -> again)
                .then();
    }

    /** The catalog may move while upstream answers. The answer holds as long as the question is the same. */
    private Mono<Void> repair(Damage asked) {
        long sourceId = asked.source().id();
        RelocateRequest question = asked.question();
        lastAsked.put(sourceId, asked.frontiers().clock());
        return ingest.relocate(question)
                .timeout(ANSWER_TIMEOUT)
                .flatMap(answer -> damageTo(sourceId)
                        .flatMap(damage -> damage.question().equals(question)
                                ? commit(damage, new Repair(damage, answer))
                                : Mono.error(new ConflictException("the damage has changed"))))
                .thenMany(Flux.fromIterable(asked.drifted()))
                .concatMap(mirror -> store.marks()
                        .clearDrift(mirror.id(), asked.frontier(mirror.id()).driftedAt()))
                .then();
    }

    private Mono<Catalog> commit(Damage damage, Repair repair) {
        return repair.log().isEmpty()
                ? Mono.empty()
                : store.catalog()
                        .commit(damage.catalog(), repair.outcome(), repair.log(), WHO)
                        .doOnNext(committed -> repair.log().forEach(line -> log.info("Repair {}", line)));
    }

    private Mono<Damage> damageTo(long sourceId) {
        return store.timeline()
                .fresh()
                .flatMap(this::damageAt)
                .flatMapIterable(all -> all)
                .filter(damage -> damage.source().id() == sourceId)
                .next();
    }

    private Mono<List<Damage>> damageAt(Frontiers frontiers) {
        return store.catalog().at(frontiers.catalogTime()).map(catalog -> Damage.in(catalog, frontiers));
    }
}
