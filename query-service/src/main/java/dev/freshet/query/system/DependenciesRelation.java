package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.security.Grants;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.dependencies}: what each subsource, view and alias reads directly. */
record DependenciesRelation() implements SystemRelation {
    @Override
    public String name() {
        return "dependencies";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("schema", Type.TEXT),
                new Field("name", Type.TEXT),
                new Field("source", Type.TEXT),
                new Field("input_schema", Type.TEXT),
                new Field("input", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        Catalog live = catalog.live();
        return Flux.concat(
                Flux.fromIterable(live.all(Subsource.class)).map(subsource -> upstream(subsource, catalog)),
                Flux.fromIterable(live.all(View.class)).concatMap(view -> reads(view.name(), named(view))),
                Flux.fromIterable(live.all(Alias.class))
                        .concatMap(alias -> reads(alias.name(), alias.target().names())));
    }

    /** No grant covers an upstream table, even if a relation has the same name. */
    @Override
    public Flux<List<@Nullable Object>> limit(Flux<List<@Nullable Object>> rows, Grants grants) {
        int source = columnIndex("source");
        int input = columnIndex("input_schema");
        return rows.filter(row -> row.get(source) == null
                && SystemRelation.covers(grants, row, 0)
                && SystemRelation.covers(grants, row, input));
    }

    private static List<@Nullable Object> upstream(Subsource subsource, Catalog catalog) {
        UpstreamTable table = catalog.get(Mirror.class, subsource.mirrorId()).table();
        return SystemRelation.row(
                subsource.name().schema(),
                subsource.name().name(),
                catalog.get(Source.class, subsource.sourceId()).name(),
                table.schema().equals(UpstreamTable.NO_SCHEMA) ? null : table.schema(),
                table.name());
    }

    private static Flux<List<@Nullable Object>> reads(QualifiedName reader, List<QualifiedName> inputs) {
        return Flux.fromIterable(inputs)
                .map(input -> SystemRelation.row(reader.schema(), reader.name(), null, input.schema(), input.name()));
    }

    /** A view's bindings also hold the members of its aliases, which it reads only through those. */
    private static List<QualifiedName> named(View view) {
        Set<QualifiedName> members = view.bindings().stream()
                .flatMap(binding -> Stream.ofNullable(binding.expansion()))
                .map(Expansion::members)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
        return view.bindings().stream()
                .map(View.Binding::name)
                .filter(name -> !members.contains(name))
                .toList();
    }
}
