package dev.freshet.catalog.meters;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.health.RelationStatus;
import dev.freshet.service.health.SourceHealth;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.meters.Series;
import dev.freshet.store.Store;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The gauges of every source and relation at one instant. A figure that is not known has no series. */
final class StateReading {
    private final Store store;
    private final Frontiers frontiers;
    private final Catalog catalog;
    private final Map<Long, SourceStatus> statuses;
    private final Map<Long, CollectionStatistics> sizes;
    private final Map<Long, Long> debts;
    private final Map<Series, Double> gauges = new HashMap<>(Map.of(Metric.STORE_UP.of(), 1.0));

    private StateReading(
            Store store,
            Frontiers frontiers,
            Catalog catalog,
            Map<Long, SourceStatus> statuses,
            Map<Long, CollectionStatistics> sizes,
            Map<Long, Long> debts) {
        this.store = store;
        this.frontiers = frontiers;
        this.catalog = catalog;
        this.statuses = statuses;
        this.sizes = sizes;
        this.debts = debts;
    }

    static Mono<Map<Series, Double>> take(Store store) {
        return store.timeline()
                .fresh()
                .flatMap(frontiers -> Mono.zip(
                                store.catalog().at(frontiers.catalogTime()),
                                store.statuses().all(),
                                store.collections().statistics(),
                                store.compactor().debts())
                        .map(read -> new StateReading(
                                store, frontiers, read.getT1(), read.getT2(), read.getT3(), read.getT4())))
                .flatMap(StateReading::describe);
    }

    private Mono<Map<Series, Double>> describe() {
        catalog.live().all(Source.class).forEach(this::describeSource);
        return Flux.fromIterable(catalog.live().all(Relation.class))
                .map(relation -> Lineage.of(catalog, relation))
                .concatMap(lineage -> lineage.outage(store.collections(), frontiers)
                        .hasElement()
                        .doOnNext(failed -> describeRelation(lineage, failed)))
                .then(Mono.just(gauges));
    }

    private void describeSource(Source source) {
        String name = source.name();
        SourceStatus status = SourceHealth.of(source, statuses, catalog, frontiers);
        put(Metric.SOURCE_STATUS.of(name, status.state().wireName()), 1);
        Optional.ofNullable(status.lag())
                .ifPresent(lag -> put(Metric.SOURCE_LAG_SECONDS.of(name), lag.toMillis() / 1e3));
        Optional.ofNullable(status.retainedLogBytes())
                .ifPresent(bytes -> put(Metric.SOURCE_RETAINED_LOG_BYTES.of(name), (double) bytes));
        frontiers
                .source(source.id())
                .ifPresent(log -> put(Metric.SOURCE_BACKLOG_ENTRIES.of(name), (double)
                        (log.loggedSequence() - log.applied().sequence())));
        for (Mirror mirror : catalog.dependents(Mirror.class, source.id())) {
            put(Metric.SOURCE_STORED_BYTES.of(name), (double) size(mirror).bytes());
            put(Metric.SOURCE_COMPACTION_DEBT_UPDATES.of(name), debt(mirror));
        }
    }

    private void describeRelation(Lineage lineage, boolean failed) {
        Relation relation = lineage.relation();
        String name = relation.name().toString();
        RelationStatus status = RelationStatus.of(
                failed, lineage.isLoading(frontiers), lineage.resync(frontiers).isPresent());
        boolean skips =
                relation instanceof Subsource subsource && subsource.options().onError() == OnError.SKIP;
        CollectionStatistics size = size(relation);
        put(Metric.RELATION_STATUS.of(name, status.wireName()), 1);
        put(Metric.RELATION_ROWS.of(name), (double) size.rowCount());
        put(Metric.RELATION_ERRORS.of(name, skips ? "skip" : "fail"), (double) size.errorCount());
        put(Metric.RELATION_STORED_BYTES.of(name), (double) size.bytes());
        put(Metric.RELATION_COMPACTION_DEBT_UPDATES.of(name), debt(relation));
        if (relation instanceof View) {
            frontiers
                    .collection(relation.id())
                    .filter(CollectionFrontier::started)
                    .ifPresent(own ->
                            put(Metric.RELATION_LAG_SECONDS.of(name), (frontiers.clock() + 1 - own.upper()) / 1e6));
        }
    }

    private CollectionStatistics size(Stored collection) {
        return sizes.getOrDefault(collection.id(), CollectionStatistics.EMPTY);
    }

    private double debt(Stored collection) {
        return (double) debts.getOrDefault(collection.id(), 0L);
    }

    private void put(Series gauge, double value) {
        gauges.merge(gauge, value, Double::sum);
    }
}
