package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.service.security.Grants;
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

    /** The rows that a limited reader sees. Most system relations are shown whole, and only to those who are granted them. */
    default Flux<List<@Nullable Object>> limit(Flux<List<@Nullable Object>> rows, Grants grants) {
        return rows;
    }

    default int columnIndex(String name) {
        return columns().stream().map(Field::name).toList().indexOf(name);
    }

    /** Whether the grants cover the name whose schema a row has at {@code column}, and its name just after. */
    static boolean covers(Grants grants, List<@Nullable Object> row, int column) {
        return grants.covers(new QualifiedName(String.valueOf(row.get(column)), String.valueOf(row.get(column + 1))));
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
