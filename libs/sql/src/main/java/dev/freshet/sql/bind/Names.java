package dev.freshet.sql.bind;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** The relations that a query can name. */
public interface Names {
    /** A relation, or an alias with the columns that it shows. An alias that is not valid throws. */
    Optional<Table> find(QualifiedName name);

    /** Why a query may not write a name, if it may not. An alias can still stand for it. */
    default Optional<FreshetException> refusal(QualifiedName name) {
        return Optional.empty();
    }

    /** What a name stands for, as a view records it. */
    default Optional<View.Binding> binding(QualifiedName name) {
        return find(name).map(table -> new View.Binding(name, List.of(table.id())));
    }

    /** Conditions that all of a relation's rows meet. */
    default List<Expression> guarantees(Table table) {
        return List.of();
    }

    /** Every name, from which to suggest one that was misspelled. */
    List<QualifiedName> all();

    /** A catalog's relations, for when their sizes do not matter. */
    static Names of(Catalog catalog) {
        return of(catalog, id -> 0, List.of());
    }

    /** A catalog's relations, each with an estimate of its rows by id, and {@code others} beside them. */
    static Names of(Catalog catalog, LongUnaryOperator estimatedRows, List<Table> others) {
        return new CatalogNames(catalog, new Resolver(catalog)::resolve, estimatedRows, List.copyOf(others));
    }

    /** What the names in a view's query meant when it was bound, whatever they mean now. */
    static Names boundBy(View view, Catalog catalog, LongUnaryOperator estimatedRows) {
        return new CatalogNames(
                catalog,
                name -> view.bindings().stream()
                        .filter(binding -> binding.name().equals(name))
                        .findFirst(),
                estimatedRows,
                List.of());
    }
}
