package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.service.api.TransformApi;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.plugins}: each plugin that the transform service has found, and each jar that gave none. */
record PluginsRelation(TransformApi transform) implements SystemRelation {
    @Override
    public String name() {
        return "plugins";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("name", Type.TEXT),
                new Field("jar", Type.TEXT),
                new Field("parameters", Type.TEXT),
                new Field("loaded_at", Type.TIMESTAMPTZ),
                new Field("error", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return transform
                .plugins()
                .flatMapIterable(plugins -> plugins)
                .map(plugin -> SystemRelation.row(
                        plugin.name(),
                        plugin.jar(),
                        String.join(", ", plugin.parameters()),
                        plugin.loadedAt(),
                        plugin.problem()));
    }
}
