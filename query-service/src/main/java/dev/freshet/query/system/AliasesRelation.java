package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Target;
import dev.freshet.service.security.Grants;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.aliases}: a row for each member of each alias, counted from 1. */
record AliasesRelation() implements SystemRelation {
    @Override
    public String name() {
        return "aliases";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("name", Type.TEXT),
                new Field("kind", Type.TEXT),
                new Field("position", Type.INTEGER),
                new Field("member_schema", Type.TEXT),
                new Field("member", Type.TEXT),
                new Field("role", Type.TEXT),
                new Field("changed_at", Type.BIGINT));
    }

    @Override
    public Flux<List<@Nullable Object>> limit(Flux<List<@Nullable Object>> rows, Grants grants) {
        int member = columnIndex("member_schema");
        return rows.filter(row -> SystemRelation.covers(grants, row, 0) && SystemRelation.covers(grants, row, member));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return Flux.fromIterable(catalog.live().all(Alias.class))
                .concatMap(alias -> Flux.fromIterable(alias.target().names())
                        .index((index, member) -> SystemRelation.row(
                                alias.name().schema(),
                                alias.name().name(),
                                alias.target().kind().name().toLowerCase(Locale.ROOT),
                                index + 1,
                                member.schema(),
                                member.name(),
                                role(alias, index),
                                catalog.changedAt(alias.id()))));
    }

    private static String role(Alias alias, long index) {
        Target target = alias.target();
        return switch (target.kind()) {
            case ONE, ALL -> "serving";
            case ANY -> index == alias.serving() ? "serving" : "standby";
            case HISTORY -> index < target.members().size() ? "history" : "live";
        };
    }
}
