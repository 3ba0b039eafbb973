package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The names by which views and aliases refer to what they read. */
final class References {
    private References() {}

    /** The relation or alias of a name. */
    static Optional<CatalogObject> resolve(Catalog catalog, QualifiedName name) {
        return catalog.relation(name).map(CatalogObject.class::cast).or(() -> catalog.alias(name));
    }

    /** An alias's members, or every name that a view went through when it was bound. */
    static List<QualifiedName> of(CatalogObject object) {
        if (object instanceof View view) {
            return view.bindings().stream().map(View.Binding::name).toList();
        }
        return object instanceof Alias alias ? alias.target().names() : List.of();
    }

    /** A name, and all that it leads to. There may be cycles, and names of nothing. */
    static Set<QualifiedName> from(Catalog catalog, QualifiedName name) {
        return reached(name, next -> resolve(catalog, next).map(References::of));
    }

    private static Set<QualifiedName> reached(
            QualifiedName name, Function<QualifiedName, Optional<List<QualifiedName>>> step) {
        Set<QualifiedName> reached = new LinkedHashSet<>();
        Deque<QualifiedName> pending = new ArrayDeque<>(List.of(name));
        while (!pending.isEmpty()) {
            QualifiedName next = pending.remove();
            if (reached.add(next)) {
                step.apply(next).ifPresent(pending::addAll);
            }
        }
        return reached;
    }

    /** The relations whose rows answer a read of a name, in a catalog with no cycle. */
    static Set<Long> serving(Catalog catalog, QualifiedName name) {
        Set<Long> ids = new HashSet<>();
        catalog.relation(name).ifPresent(relation -> ids.add(relation.id()));
        catalog.alias(name).ifPresent(alias -> alias.shown().forEach(member -> ids.addAll(serving(catalog, member))));
        return ids;
    }

    /** The relation of a name, or all that its alias leads to, standbys included. There may be cycles. */
    static List<Relation> members(Catalog catalog, QualifiedName name) {
        return reached(name, next -> catalog.alias(next).map(References::of)).stream()
                .flatMap(member -> catalog.relation(member).stream())
                .toList();
    }
}
