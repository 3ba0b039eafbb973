package dev.freshet.query.system;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@code freshet.errors}: what fails in each relation, whether or not its readers skip it. */
record ErrorsRelation(CollectionStore collections) implements SystemRelation {
    private static final int RELATIONS_AT_ONCE = 4;

    @Override
    public String name() {
        return "errors";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("relation", Type.TEXT),
                new Field("upstream_key", Type.TEXT),
                new Field("value", Type.TEXT),
                new Field("message", Type.TEXT),
                new Field("code", Type.TEXT),
                new Field("occurrences", Type.BIGINT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return Flux.fromIterable(catalog.live().all(Relation.class))
                .flatMap(
                        relation -> Mono.justOrEmpty(
                                        frontiers.collection(relation.id()).filter(CollectionFrontier::started))
                                .flatMap(frontier -> collections.errors(relation, frontier.upper() - 1))
                                .flatMapMany(errors -> describe(relation, errors)),
                        RELATIONS_AT_ONCE);
    }

    /** A plugin's equal errors are stored apart, by origin. That sorts last, so they are neighbours. */
    private static Flux<List<@Nullable Object>> describe(Relation relation, Run errors) {
        return Flux.fromIterable(errors.batches())
                .concatMap(batch ->
                        Flux.range(0, batch.size()).map(row -> Map.entry(RowError.read(batch, row), batch.diff(row))))
                .bufferUntilChanged(Map.Entry::getKey)
                .map(equal -> describe(
                        relation,
                        equal.get(0).getKey(),
                        equal.stream().mapToLong(Map.Entry::getValue).sum()));
    }

    private static List<@Nullable Object> describe(Relation relation, RowError error, long occurrences) {
        return SystemRelation.row(
                relation.name().schema(),
                relation.name().name(),
                error.upstreamKey(),
                error.value(),
                error.message(),
                error.code().wireName(),
                occurrences);
    }
}
