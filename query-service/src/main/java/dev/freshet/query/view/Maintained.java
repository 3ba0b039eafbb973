package dev.freshet.query.view;

import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a view's owner is built from. Types change when an upstream enum grows, and then it starts again. Names count
 * for nothing in its equality, so the owner keeps its state through a rename.
 */
record Maintained(View view, List<List<Type>> inputTypes) {
    static Maintained of(View view, Catalog catalog) {
        return new Maintained(
                view,
                view.inputs().stream()
                        .flatMap(id -> catalog.find(Relation.class, id).stream())
                        .map(Relation::types)
                        .toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Maintained that
                && view.id() == that.view.id()
                && view.types().equals(that.view.types())
                && inputTypes.equals(that.inputTypes);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(view.id());
    }

    boolean isIn(Catalog catalog) {
        return catalog.find(View.class, view.id())
                .filter(now -> equals(of(now, catalog)))
                .isPresent();
    }
}
