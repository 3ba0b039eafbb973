package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code DROP}. Indexes, mirrors and a source's own secret go with their owner; all else needs {@code CASCADE}. */
final class Drops {
    private static final int MOST_NAMES_LISTED = 20;

    private Drops() {}

    static void drop(Draft draft, Command.Drop command) {
        ObjectName name = command.object();
        if (QualifiedName.SYSTEM_SCHEMA.equals(name.schema())) {
            throw Draft.reserved();
        }
        if (draft.holder(name).isEmpty()) {
            if (name.kind() == ObjectKind.SCHEMA && draft.catalog().hasSchema(name.name())) {
                throw new FreshetException(ErrorCode.INVALID_STATEMENT, name + " is built in and cannot be dropped");
            }
            if (command.ifExists()) {
                draft.notice(name + " does not exist, skipping");
                return;
            }
        }
        CatalogObject target = draft.require(name);
        Map<Long, CatalogObject> doomed = withDependents(draft, target);
        List<CatalogObject> dependents = doomed.values().stream()
                .filter(object -> object.id() != target.id() && !(object instanceof Index || object instanceof Mirror))
                .toList();
        if (!dependents.isEmpty()) {
            if (!command.cascade()) {
                throw new FreshetException(
                                ErrorCode.HAS_DEPENDENTS,
                                "cannot drop " + name + " without CASCADE, because of what depends on it: "
                                        + list(dependents))
                        .withHint("Drop those first, or add CASCADE to drop them too.");
            }
            draft.notice("also dropped " + list(dependents));
        }
        draft.remove(doomed.keySet());
        dropUnusedMirrors(draft);
        dropOwnSecrets(draft, doomed.values());
    }

    private static Map<Long, CatalogObject> withDependents(Draft draft, CatalogObject target) {
        Map<Long, CatalogObject> reached = new TreeMap<>();
        Deque<CatalogObject> pending = new ArrayDeque<>(List.of(target));
        if (target instanceof Schema schema) {
            draft.catalog().all(Relation.class).stream()
                    .filter(relation -> relation.name().schema().equals(schema.name()))
                    .forEach(pending::add);
        }
        while (!pending.isEmpty()) {
            CatalogObject object = pending.remove();
            if (reached.put(object.id(), object) == null) {
                pending.addAll(draft.dependents(object.id()));
            }
        }
        return reached;
    }

    /** One that was there before may still feed a subsource, which only {@link Retirement#sweep} can tell. */
    private static void dropUnusedMirrors(Draft draft) {
        Set<Long> used = draft.catalog().all(CatalogObject.class).stream()
                .flatMap(object -> object.dependencies().stream())
                .collect(Collectors.toSet());
        draft.remove(draft.catalog().all(Mirror.class).stream()
                .filter(draft::made)
                .map(Mirror::id)
                .filter(id -> !used.contains(id))
                .collect(Collectors.toSet()));
    }

    private static void dropOwnSecrets(Draft draft, Collection<CatalogObject> dropped) {
        for (CatalogObject object : dropped) {
            if (object instanceof Source source) {
                Catalog catalog = draft.catalog();
                catalog.secret(ObjectNames.passwordSecret(source.name()))
                        .map(Secret::id)
                        .filter(source.dependencies()::contains)
                        .filter(id ->
                                catalog.dependents(CatalogObject.class, id).isEmpty())
                        .ifPresent(id -> draft.remove(Set.of(id)));
            }
        }
    }

    private static String list(List<CatalogObject> objects) {
        List<String> names = new ArrayList<>();
        objects.stream()
                .limit(MOST_NAMES_LISTED)
                .forEach(object -> names.add(ObjectNames.of(object).toString()));
        if (objects.size() > MOST_NAMES_LISTED) {
            names.add("and " + (objects.size() - MOST_NAMES_LISTED) + " more");
        }
        return String.join(", ", names);
    }
}
