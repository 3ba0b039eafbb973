package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.catalog.View;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
        Set<QualifiedName> reached = new HashSet<>();
        Deque<QualifiedName> pending = new ArrayDeque<>(List.of(name));
        while (!pending.isEmpty()) {
            QualifiedName next = pending.remove();
            if (reached.add(next)) {
                resolve(catalog, next).map(References::of).ifPresent(pending::addAll);
            }
        }
        return reached;
    }

    /** The relations whose rows answer a read of a name, in a catalog with no cycle. */
    static Set<Long> serving(Catalog catalog, QualifiedName name) {
        Set<Long> ids = new HashSet<>();
        catalog.relation(name).ifPresent(relation -> ids.add(relation.id()));
        catalog.alias(name).ifPresent(alias -> {
            List<QualifiedName> members = alias.target().names();
            (alias.target().kind() == Target.Kind.ANY ? List.of(members.get(alias.serving())) : members)
                    .forEach(member -> ids.addAll(serving(catalog, member)));
        });
        return ids;
    }
}
