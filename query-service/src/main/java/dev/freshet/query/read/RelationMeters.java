package dev.freshet.query.read;

import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.store.Store;
import dev.freshet.store.collection.CollectionStatistics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;

/**
 * Queries by the names that they use, and scans and storage by the relations that hold the rows. A meter goes when its
 * name does, so there are never many more than there are relations.
 */
public final class RelationMeters {
    private static final Logger LOG = LoggerFactory.getLogger(RelationMeters.class);
    private static final Duration REFRESH = Duration.ofSeconds(15);
    private static final String TAG = "relation";

    private final MeterRegistry meters;
    private final Store store;
    private final Map<QualifiedName, Timer> queries = new ConcurrentHashMap<>();
    private final Map<QualifiedName, Counter> scans = new ConcurrentHashMap<>();
    private final MultiGauge storedRows;
    private final MultiGauge storedBytes;

    public RelationMeters(MeterRegistry meters, Store store) {
        this.meters = meters;
        this.store = store;
        this.storedRows = MultiGauge.builder("freshet.storage.rows")
                .description("Rows that a relation has")
                .register(meters);
        this.storedBytes = MultiGauge.builder("freshet.storage.bytes")
                .description("A relation's size in the store")
                .register(meters);
    }

    /** Follows the store until it is cancelled. */
    public Flux<?> keepCurrent() {
        return Flux.interval(REFRESH)
                .onBackpressureDrop()
                .concatMap(
                        tick -> store.timeline()
                                .fresh()
                                .flatMap(frontiers -> store.catalog().at(frontiers.catalogTime()))
                                .zipWith(store.collections().statistics())
                                .doOnNext(state -> refresh(state.getT1().live(), state.getT2()))
                                .doOnError(failure -> LOG.debug("The relations' sizes could not be read", failure))
                                .onErrorComplete(),
                        1);
    }

    void answered(Prepared query, long nanos) {
        for (QualifiedName name : query.query().names().written()) {
            queries.computeIfAbsent(
                            name,
                            absent -> Timer.builder("freshet.query")
                                    .description("Answered queries that name a relation, with their waiting")
                                    .tag(TAG, name.toString())
                                    .register(meters))
                    .record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    /** The same supervisor, which also counts the query's scans. */
    Supervisor counting(Prepared query, Supervisor supervisor) {
        return new Supervisor() {
            @Override
            public void check(long heldBytes) {
                supervisor.check(heldBytes);
            }

            @Override
            public void scanned(long relation, long rows) {
                query.catalog()
                        .find(Relation.class, relation)
                        .ifPresent(stored -> scans(stored.name()).increment((double) rows));
            }
        };
    }

    private Counter scans(QualifiedName name) {
        return scans.computeIfAbsent(
                name,
                absent -> Counter.builder("freshet.scan.rows")
                        .description("Rows that queries have scanned or sought in a relation")
                        .tag(TAG, name.toString())
                        .register(meters));
    }

    private void refresh(Catalog catalog, Map<Long, CollectionStatistics> sizes) {
        forgetDropped(queries, catalog);
        forgetDropped(scans, catalog);
        storedRows.register(rows(catalog, sizes, CollectionStatistics::rowCount), true);
        storedBytes.register(rows(catalog, sizes, CollectionStatistics::bytes), true);
    }

    private void forgetDropped(Map<QualifiedName, ? extends Meter> known, Catalog catalog) {
        known.forEach((name, meter) -> {
            if (!name.schema().equals(QualifiedName.SYSTEM_SCHEMA)
                    && catalog.relation(name).isEmpty()
                    && catalog.alias(name).isEmpty()) {
                meters.remove(meter);
                known.remove(name);
            }
        });
    }

    private static List<MultiGauge.Row<?>> rows(
            Catalog catalog, Map<Long, CollectionStatistics> sizes, ToLongFunction<CollectionStatistics> figure) {
        return catalog.all(Relation.class).stream()
                .filter(relation -> sizes.containsKey(relation.id()))
                .<MultiGauge.Row<?>>map(relation -> MultiGauge.Row.of(
                        Tags.of(TAG, relation.name().toString()), figure.applyAsLong(sizes.get(relation.id()))))
                .toList();
    }
}
