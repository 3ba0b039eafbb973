package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.health.Copied;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.health.Resync;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.Snapshots;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@code freshet.relations}: each relation's state, progress and size. */
record RelationsRelation(CollectionStore collections, Snapshots snapshots) implements SystemRelation {
    private static final CollectionStatistics NOTHING = new CollectionStatistics(0, 0, 0, 0);

    @Override
    public String name() {
        return "relations";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("name", Type.TEXT),
                new Field("kind", Type.TEXT),
                new Field("status", Type.TEXT),
                new Field("error", Type.TEXT),
                new Field("loaded_rows", Type.BIGINT),
                new Field("estimated_rows", Type.BIGINT),
                new Field("since", Type.BIGINT),
                new Field("upper", Type.BIGINT),
                new Field("row_count", Type.BIGINT),
                new Field("update_count", Type.BIGINT),
                new Field("batch_count", Type.BIGINT),
                new Field("bytes", Type.BIGINT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return Mono.zip(collections.statistics(), snapshots.all())
                .flatMapMany(state -> Flux.fromIterable(catalog.live().all(Relation.class))
                        .map(relation -> Lineage.of(catalog, relation))
                        .concatMap(lineage -> failure(lineage, frontiers)
                                .singleOptional()
                                .map(failure -> describe(
                                        lineage,
                                        failure,
                                        since(
                                                catalog,
                                                frontiers,
                                                lineage.relation().id()),
                                        frontiers,
                                        state.getT1()
                                                .getOrDefault(lineage.relation().id(), NOTHING),
                                        state.getT2()))));
    }

    private Mono<FreshetException> failure(Lineage lineage, Frontiers frontiers) {
        return Mono.justOrEmpty(lineage.presentFailure(frontiers))
                .switchIfEmpty(lineage.pluginOutage(collections, frontiers));
    }

    /** The first time at which a relation's name can be read, in this generation or an earlier one. */
    private static long since(Catalog catalog, Frontiers frontiers, long id) {
        long own = frontiers.collection(id).map(CollectionFrontier::since).orElse(0L);
        return catalog.predecessor(id)
                .filter(earlier -> own <= earlier.changedAt())
                .map(earlier -> since(catalog, frontiers, earlier.id()))
                .filter(since -> since > 0)
                .orElse(catalog.entry(id).isLive() ? Math.max(own, catalog.changedAt(id)) : own);
    }

    private static List<@Nullable Object> describe(
            Lineage lineage,
            Optional<FreshetException> failure,
            long since,
            Frontiers frontiers,
            CollectionStatistics size,
            Map<Long, Snapshot> snapshots) {
        Relation relation = lineage.relation();
        Optional<CollectionFrontier> started =
                frontiers.collection(relation.id()).filter(CollectionFrontier::started);

        Optional<FreshetException> resync = lineage.resync(frontiers).map(Resync::reason);
        String status;
        if (failure.isPresent()) {
            status = "failed";
        } else if (started.isEmpty() || lineage.isHealing(frontiers)) {
            status = "loading";
        } else {
            status = resync.isPresent() ? "resyncing" : "ready";
        }
        Optional<Copied> copy =
                relation instanceof Subsource && !status.equals("ready") ? lineage.copied(snapshots) : Optional.empty();
        return SystemRelation.row(
                relation.name().schema(),
                relation.name().name(),
                relation instanceof Subsource ? "subsource" : "view",
                status,
                failure.or(() -> resync).map(FreshetException::detail).orElse(null),
                copy.map(Copied::loadedRows).orElse(null),
                copy.map(Copied::estimatedRows).filter(rows -> rows > 0).orElse(null),
                started.isPresent() ? since : null,
                started.map(CollectionFrontier::upper).orElse(null),
                size.rowCount(),
                size.updateCount(),
                size.batchCount(),
                size.bytes());
    }
}
