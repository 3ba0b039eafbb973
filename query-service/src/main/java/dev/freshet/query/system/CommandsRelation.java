package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.store.catalog.CatalogStore;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.commands}: every statement that changed the catalog. */
record CommandsRelation(CatalogStore store) implements SystemRelation {
    @Override
    public String name() {
        return "commands";
    }

    @Override
    public List<Field> columns() {
        return List.of(new Field("time", Type.BIGINT), new Field("who", Type.TEXT), new Field("statement", Type.TEXT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        return store.commands()
                .flatMapIterable(commands -> commands)
                .filter(command -> command.time() <= catalog.time())
                .map(command -> SystemRelation.row(command.time(), command.who(), command.statement()));
    }
}
