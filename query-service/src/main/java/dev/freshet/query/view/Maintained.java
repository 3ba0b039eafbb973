package dev.freshet.query.view;

import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import java.util.List;

/** All that a view's owner is built from. Types change when an upstream enum grows, and then it starts again. */
record Maintained(View view, List<List<Type>> inputTypes) {
    static Maintained of(View view, Catalog catalog) {
        return new Maintained(
                view,
                view.inputs().stream()
                        .flatMap(id -> catalog.find(Relation.class, id).stream())
                        .map(Relation::types)
                        .toList());
    }

    boolean isIn(Catalog catalog) {
        return catalog.find(View.class, view.id())
                .filter(now -> equals(of(now, catalog)))
                .isPresent();
    }
}
