package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.render.TargetText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The difference between two catalogs, in the words of a dry run. */
final class ChangeList {
    private ChangeList() {}

    /** @param generations for each relation that is replaced, the one that takes its name */
    static List<String> between(Catalog before, Catalog after, Map<Long, Long> generations) {
        Map<Long, Long> successors = withIndexes(generations, before, after);
        List<String> changes = new ArrayList<>();
        for (CatalogObject object : shown(before)) {
            if (!successors.containsKey(object.id())
                    && after.find(CatalogObject.class, object.id()).isEmpty()) {
                changes.add("drop " + ObjectNames.of(object));
            }
        }
        for (CatalogObject object : shown(after)) {
            CatalogObject old = before.find(CatalogObject.class, object.id()).orElse(null);
            if (old == null) {
                changes.add((successors.containsValue(object.id()) ? "replace " : "create ") + ObjectNames.of(object));
            } else if (old instanceof Hold was && object instanceof Hold hold) {
                // That it follows what it is on is no change that users see.
                if (was.time() != hold.time()
                        || !was.on().stream()
                                .map(id -> generations.getOrDefault(id, id))
                                .toList()
                                .equals(hold.on())) {
                    changes.add("alter " + ObjectNames.of(hold));
                }
            } else if (old instanceof Relation was
                    && object instanceof Relation relation
                    && !was.retain().equals(relation.retain())) {
                changes.add("set the retention of " + ObjectNames.of(relation) + " to " + relation.retain());
                changes.addAll(alterations(was.retaining(relation.retain()), relation));
            } else {
                changes.addAll(alterations(old, object));
            }
        }
        return changes;
    }

    private static List<CatalogObject> shown(Catalog catalog) {
        return catalog.all(CatalogObject.class).stream()
                .filter(object -> !(object instanceof Mirror))
                .toList();
    }

    /** An index that is made again under its name, as on its relation's new generation, is not lost. */
    private static Map<Long, Long> withIndexes(Map<Long, Long> generations, Catalog before, Catalog after) {
        Map<Long, Long> successors = new HashMap<>(generations);
        Map<QualifiedName, Long> indexes =
                after.all(Index.class).stream().collect(Collectors.toMap(Index::name, Index::id));
        for (Index old : before.all(Index.class)) {
            Long next = indexes.get(old.name());
            if (next != null
                    && after.find(Index.class, old.id()).isEmpty()
                    && before.find(Index.class, next).isEmpty()) {
                successors.put(old.id(), next);
            }
        }
        return successors;
    }

    private static List<String> alterations(CatalogObject old, CatalogObject object) {
        List<String> changes = new ArrayList<>();
        ObjectName name = ObjectNames.of(object);
        boolean renamed = !ObjectNames.of(old).equals(name);
        if (renamed) {
            changes.add("rename " + ObjectNames.of(old) + " to \"" + name.qualifiedName() + "\"");
        }
        if (object instanceof Alias alias
                && old instanceof Alias was
                && !alias.target().equals(was.target())) {
            changes.add("set " + name + " to " + TargetText.render(alias.target()));
        } else if (!renamed && !(object instanceof Subsource) && !old.equals(object)) {
            // Which mirror a subsource has is no change that users see.
            changes.add((object instanceof View ? "rebind " : "alter ") + name);
        }
        return changes;
    }
}
