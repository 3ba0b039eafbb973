package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Names;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.columns}: each relation's and alias's columns, counted from 1. */
record ColumnsRelation() implements SystemRelation {
    @Override
    public String name() {
        return "columns";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("relation", Type.TEXT),
                new Field("position", Type.INTEGER),
                new Field("name", Type.TEXT),
                new Field("type", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> limit(Flux<List<@Nullable Object>> rows, Grants grants) {
        return rows.filter(row -> SystemRelation.covers(grants, row, 0));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        Names names = Names.of(catalog);
        return Flux.fromIterable(names.all())
                .map(name -> names.find(name).orElseThrow())
                .concatMap(relation -> Flux.fromIterable(relation.columns())
                        .index((index, column) -> SystemRelation.row(
                                relation.name().schema(),
                                relation.name().name(),
                                index + 1,
                                column.name(),
                                column.type())));
    }
}
