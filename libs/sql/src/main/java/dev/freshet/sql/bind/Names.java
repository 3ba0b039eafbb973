package dev.freshet.sql.bind;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** The relations that a query can name. */
public interface Names {
    Optional<Table> find(QualifiedName name);

    /** Every name, from which to suggest one that was misspelled. */
    List<QualifiedName> all();

    /** A catalog's relations, for when their sizes do not matter. */
    static Names of(Catalog catalog) {
        return of(catalog, id -> 0, List.of());
    }

    /** A catalog's relations, each with an estimate of its rows by id, and {@code others} beside them. */
    static Names of(Catalog catalog, LongUnaryOperator estimatedRows, List<Table> others) {
        return new CatalogNames(catalog, catalog::relation, estimatedRows, List.copyOf(others));
    }

    /** What the names in a view's query meant when it was bound, whatever they mean now. */
    static Names boundBy(View view, Catalog catalog, LongUnaryOperator estimatedRows) {
        return new CatalogNames(
                catalog,
                name -> view.bindings().stream()
                        .filter(binding -> binding.name().equals(name))
                        .flatMap(binding -> binding.relations().stream())
                        .map(id -> catalog.get(Relation.class, id))
                        .findFirst(),
                estimatedRows,
                List.of());
    }
}
