package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.flink.cluster.JobState;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.catalog.ViewRunner;
import dev.freshet.service.health.Copied;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.health.RelationStatus;
import dev.freshet.service.health.Resync;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Names;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.catalog.NameHistory;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.job.ViewJobs;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.Snapshots;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@code freshet.relations}: each relation's state, progress and size. */
record RelationsRelation(CollectionStore collections, Snapshots snapshots, CatalogStore catalogs, ViewJobs jobs)
        implements SystemRelation {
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
                new Field("bytes", Type.BIGINT),
                new Field("retain", Type.TEXT),
                new Field("change_count", Type.BIGINT),
                new Field("runner", Type.TEXT),
                new Field("parallelism", Type.INTEGER),
                new Field("job_id", Type.TEXT),
                new Field("job_state", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> limit(Flux<List<@Nullable Object>> rows, Grants grants) {
        int error = columnIndex("error");
        return rows.filter(row -> SystemRelation.covers(grants, row, 0))
                // It may name any relation or upstream table behind this one, and quote their values.
                .doOnNext(row -> row.set(error, null));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return Mono.zip(collections.statistics(), snapshots.all(), catalogs.names(frontiers), jobs.all())
                .flatMapMany(state -> Flux.fromIterable(catalog.live().all(Relation.class))
                        .map(relation -> Lineage.of(catalog, relation))
                        .concatMap(lineage -> lineage.outage(collections, frontiers)
                                .singleOptional()
                                .map(failure -> describe(
                                        lineage,
                                        failure,
                                        since(state.getT3(), lineage.relation().name()),
                                        frontiers,
                                        state.getT1()
                                                .getOrDefault(lineage.relation().id(), CollectionStatistics.EMPTY),
                                        state.getT2(),
                                        state.getT4().get(lineage.relation().id()))))
                        .concatWith(Flux.defer(() -> aliases(catalog, frontiers, state.getT3()))));
    }

    /** An alias is as well as the worst of the relations that it shows, and stores nothing. */
    private Flux<List<@Nullable Object>> aliases(Catalog catalog, Frontiers frontiers, NameHistory history) {
        Names names = Names.of(catalog);
        return Flux.fromIterable(catalog.live().all(Alias.class)).concatMap(alias -> {
            List<Lineage> shown = shown(alias.name(), names)
                    .distinct()
                    .map(id -> Lineage.of(catalog, catalog.get(Relation.class, id)))
                    .toList();
            return Flux.fromIterable(shown)
                    .concatMap(lineage -> lineage.outage(collections, frontiers))
                    .next()
                    .singleOptional()
                    .map(failure -> {
                        Optional<FreshetException> resync = shown.stream()
                                .flatMap(lineage -> lineage.resync(frontiers).stream())
                                .findFirst()
                                .map(Resync::reason);
                        boolean loading = shown.stream().anyMatch(lineage -> lineage.isLoading(frontiers));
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
                                RelationStatus.of(failure.isPresent(), loading, resync.isPresent())
                                        .wireName(),
                                failure.or(() -> resync)
                                        .map(FreshetException::detail)
                                        .orElse(null),
                                null,
                                null,
                                since(history, alias.name()),
                                readable
                                        ? started.stream()
                                                .mapToLong(CollectionFrontier::upper)
                                                .min()
                                                .orElseThrow()
                                        : null,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null,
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

    private static @Nullable Long since(NameHistory history, QualifiedName name) {
        long since = history.since(name);
        return since == Long.MAX_VALUE ? null : since;
    }

    private static List<@Nullable Object> describe(
            Lineage lineage,
            Optional<FreshetException> failure,
            @Nullable Long since,
            Frontiers frontiers,
            CollectionStatistics size,
            Map<Long, Snapshot> snapshots,
            ViewJobs.@Nullable Job job) {
        Relation relation = lineage.relation();
        Optional<CollectionFrontier> started =
                frontiers.collection(relation.id()).filter(CollectionFrontier::started);

        Optional<FreshetException> resync = lineage.resync(frontiers).map(Resync::reason);
        RelationStatus status =
                RelationStatus.of(failure.isPresent(), lineage.isLoading(frontiers), resync.isPresent());
        Optional<Copied> copy = relation instanceof Subsource && status != RelationStatus.READY
                ? lineage.copied(snapshots)
                : Optional.empty();
        ViewRunner runner = relation instanceof View view ? view.runner() : null;
        return SystemRelation.row(
                relation.name().schema(),
                relation.name().name(),
                relation instanceof Subsource ? "subsource" : "view",
                status.wireName(),
                failure.or(() -> resync).map(FreshetException::detail).orElse(null),
                copy.map(Copied::loadedRows).orElse(null),
                copy.map(Copied::estimatedRows).filter(rows -> rows > 0).orElse(null),
                since,
                started.map(CollectionFrontier::upper).orElse(null),
                size.rowCount(),
                size.updateCount(),
                size.batchCount(),
                size.bytes(),
                relation.retain().toString(),
                size.changeCount(),
                runner == null ? null : runner.kind().name().toLowerCase(Locale.ROOT),
                runner == null ? null : runner.parallelism(),
                job == null ? null : job.id(),
                job == null ? null : JobState.shown(job));
    }
}
