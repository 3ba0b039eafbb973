package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Target;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.render.TargetText;
import dev.freshet.store.catalog.AliasRecord;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.alias_history}: each alias's creation, swaps and failovers, under its present name. */
record AliasHistoryRelation(CatalogStore store) implements SystemRelation {
    @Override
    public String name() {
        return "alias_history";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("name", Type.TEXT),
                new Field("time", Type.BIGINT),
                new Field("who", Type.TEXT),
                new Field("target", Type.TEXT),
                new Field("serving", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return store.aliasRecords(catalog.time())
                .map(records -> records.stream()
                        .collect(Collectors.groupingBy(record -> record.alias().id())))
                .flatMapMany(byId -> Flux.fromIterable(catalog.live().all(Alias.class))
                        .concatMap(alias -> history(alias, byId.getOrDefault(alias.id(), List.of()))));
    }

    /** A record is also written for a rename, which changes no target. */
    private static Flux<List<@Nullable Object>> history(Alias present, List<AliasRecord> records) {
        return Flux.fromIterable(records)
                .distinctUntilChanged(record ->
                        Map.entry(record.alias().target(), record.alias().serving()))
                .map(record -> SystemRelation.row(
                        present.name().schema(),
                        present.name().name(),
                        record.time(),
                        record.who(),
                        TargetText.render(record.alias().target()),
                        serving(record.alias())));
    }

    private static @Nullable String serving(Alias alias) {
        return alias.target().kind() == Target.Kind.ANY
                ? Quoting.name(alias.shown().get(0))
                : null;
    }
}
