package dev.freshet.query.read;

import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.meters.Series;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/**
 * Queries by the names that they use, and scans and memory by the relations that hold the rows. A series goes when its
 * name does, so there are never many more than there are relations.
 */
public final class RelationMeters {
    private static final Duration REFRESH = Duration.ofSeconds(5);

    private final Store store;
    private final Replicas replicas;
    private final Meters.Scope reads;
    private final Meters.Scope memory;

    public RelationMeters(Meters meters, Store store, Replicas replicas) {
        this.store = store;
        this.replicas = replicas;
        reads = meters.open();
        memory = meters.open();
        reads.declare(Metric.QUERY.of());
    }

    /** Follows the catalog until it is cancelled. A read may end after its relation has, so a change is not enough to go by. */
    public Flux<?> keepCurrent() {
        return Flux.interval(REFRESH)
                .onBackpressureDrop()
                .concatMap(
                        tick -> store.timeline()
                                .recent()
                                .flatMap(frontiers -> store.catalog().at(frontiers.catalogTime()))
                                .onErrorComplete()
                                .doOnNext(this::refresh),
                        0);
    }

    void answered(Prepared query, long nanos) {
        for (Series timer : query.timers()) {
            reads.record(timer, nanos, TimeUnit.NANOSECONDS);
        }
    }

    /** What a query's reads are timed under: all queries, and each name that it uses. */
    static List<Series> timers(PlannedQuery query) {
        return Stream.concat(
                        Stream.of(Metric.QUERY.of()),
                        query.names().written().stream()
                                .filter(name -> !name.schema().equals(QualifiedName.SYSTEM_SCHEMA))
                                .map(name -> Metric.QUERY_RELATION.of(name.toString())))
                .toList();
    }

    /** The same supervisor, which also counts the query's scans. */
    Supervisor counting(Prepared query, Supervisor supervisor) {
        return new Supervisor() {
            @Override
            public void check(long heldBytes) {
                supervisor.check(heldBytes);
            }

            @Override
            public void check(long heldBytes, long sortedBytes) {
                supervisor.check(heldBytes, sortedBytes);
            }

            @Override
            public void scanned(long relation, long rows) {
                query.catalog()
                        .find(Relation.class, relation)
                        .ifPresent(stored -> reads.add(
                                Metric.QUERY_SCANNED_ROWS.of(stored.name().toString()), rows));
            }
        };
    }

    private void refresh(Catalog catalog) {
        Catalog live = catalog.live();
        reads.retain(
                "relation",
                Stream.concat(
                                live.all(Relation.class).stream().map(Relation::name),
                                live.all(Alias.class).stream().map(Alias::name))
                        .map(QualifiedName::toString)
                        .collect(Collectors.toSet()));
        Map<Series, Double> held = new HashMap<>();
        replicas.retainedBytesById()
                .forEach((id, bytes) -> catalog.find(Relation.class, id)
                        .ifPresent(relation -> held.merge(
                                Metric.QUERY_REPLICA_MEMORY_BYTES.of(
                                        relation.name().toString()),
                                (double) bytes,
                                Double::sum)));
        memory.replace(held);
    }
}
