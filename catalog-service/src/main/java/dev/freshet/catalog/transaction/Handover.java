package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a swap does to one name: the relations that answered for it, and those that start to. */
public record Handover(QualifiedName name, List<Relation> before, List<Relation> arriving) {

    /** One for each name in use that is an alias with a new target, or a view on such an alias. */
    static List<Handover> of(List<Alias> retargeted, Catalog base, Catalog draft) {
        List<QualifiedName> aliases = retargeted.stream().map(Alias::name).toList();
        Stream<QualifiedName> views = draft.all(View.class).stream()
                .filter(view -> view.bindings().stream().anyMatch(binding -> aliases.contains(binding.name())))
                .map(View::name);
        return Stream.concat(aliases.stream(), views)
                .map(name -> of(name, base, draft))
                .filter(handover -> !handover.before.isEmpty())
                .toList();
    }

    private static Handover of(QualifiedName name, Catalog base, Catalog draft) {
        Set<Long> before = References.serving(base, name);
        return new Handover(
                name,
                before.stream().map(id -> base.get(Relation.class, id)).toList(),
                References.serving(draft, name).stream()
                        .filter(id -> !before.contains(id))
                        .map(id -> draft.get(Relation.class, id))
                        .toList());
    }
}
