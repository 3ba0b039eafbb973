package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.service.health.Copied;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.health.Resync;
import dev.freshet.sql.bind.Names;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.Snapshots;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
                                        state.getT2()))))
                .concatWith(Flux.defer(() -> aliases(catalog, frontiers)));
    }

    /** An alias is as well as the worst of the relations that it shows, and stores nothing. */
    private Flux<List<@Nullable Object>> aliases(Catalog catalog, Frontiers frontiers) {
        Names names = Names.of(catalog);
        return Flux.fromIterable(catalog.live().all(Alias.class)).concatMap(alias -> {
            List<Lineage> shown = shown(alias.name(), names)
                    .distinct()
                    .map(id -> Lineage.of(catalog, catalog.get(Relation.class, id)))
                    .toList();
            return Flux.fromIterable(shown)
                    .concatMap(lineage -> failure(lineage, frontiers))
                    .next()
                    .singleOptional()
                    .map(failure -> {
                        Optional<FreshetException> resync = shown.stream()
                                .flatMap(lineage -> lineage.resync(frontiers).stream())
                                .findFirst()
                                .map(Resync::reason);
                        boolean loading = shown.stream().anyMatch(lineage -> isLoading(lineage, frontiers));
                        List<CollectionFrontier> started = shown.stream()
                                .flatMap(lineage ->
                                        frontiers.collection(lineage.relation().id()).stream())
                                .filter(CollectionFrontier::started)
                                .toList();
                        boolean readable = started.size() == shown.size();
                        return SystemRelation.row(
                                alias.name().schema(),
                                alias.name().name(),
                                "alias",
                                status(failure.isPresent(), loading, resync.isPresent()),
                                failure.or(() -> resync)
                                        .map(FreshetException::detail)
                                        .orElse(null),
                                null,
                                null,
                                readable
                                        ? started.stream()
                                                .mapToLong(CollectionFrontier::since)
                                                .reduce(catalog.meaningChangedAt(alias.name()), Math::max)
                                        : null,
                                readable
                                        ? started.stream()
                                                .mapToLong(CollectionFrontier::upper)
                                                .min()
                                                .orElseThrow()
                                        : null,
                                null,
                                null,
                                null,
                                null);
                    });
        });
    }

    private static Stream<Long> shown(QualifiedName name, Names names) {
        View.Binding binding = names.binding(name).orElseThrow();
        Expansion alias = binding.expansion();
        return alias == null
                ? binding.relations().stream()
                : alias.members().stream().flatMap(member -> shown(member, names));
    }

    private static boolean isLoading(Lineage lineage, Frontiers frontiers) {
        return frontiers
                        .collection(lineage.relation().id())
                        .filter(CollectionFrontier::started)
                        .isEmpty()
                || lineage.isHealing(frontiers);
    }

    private static String status(boolean failed, boolean loading, boolean resyncing) {
        if (failed) {
            return "failed";
        }
        if (loading) {
            return "loading";
        }
        return resyncing ? "resyncing" : "ready";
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
        String status = status(failure.isPresent(), isLoading(lineage, frontiers), resync.isPresent());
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
