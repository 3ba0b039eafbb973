package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.store.timeline.Frontiers;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** One relation of the schema {@code freshet}. */
interface SystemRelation {
    String name();

    List<Field> columns();

    /** Each value is null, or prints as the text form of its column's type. */
    Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers);

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
