package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code DROP}. Indexes, mirrors and a source's own secret go with their owner; all else needs {@code CASCADE}. */
final class Drops {
    private static final int MOST_NAMES_LISTED = 20;

    /** A relation or alias that was dropped while others read it, by the statement at a position. */
    private record InUse(CatalogObject object, int position) {}

    private final Draft draft;
    private final List<InUse> inUse = new ArrayList<>();
    private final Set<QualifiedName> freed = new HashSet<>();

    Drops(Draft draft) {
        this.draft = draft;
    }

    /** What reads a relation or alias has until {@link #requireNoneInUse} to go, or to find another in its place. */
    void drop(Command.Drop command, int position) {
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
        Rebinding.attempt(draft);
        CatalogObject target = draft.require(name);
        Map<Long, CatalogObject> doomed = withDependents(target);
        List<CatalogObject> dependents = visibleDependents(target);
        if (!dependents.isEmpty()) {
            if (command.cascade()) {
                cascade(dependents, doomed);
            } else if (name.kind().inSchema()) {
                inUse.add(new InUse(target, position));
                doomed = new HashMap<>(Map.of(target.id(), target));
                for (CatalogObject dependent : draft.dependents(target)) {
                    if (dependent instanceof Index) {
                        doomed.put(dependent.id(), dependent);
                    }
                }
            } else {
                throw refusal(target, dependents);
            }
        }
        if (command.cascade() || dependents.isEmpty()) {
            doomed.values().stream()
                    .filter(object -> object instanceof Relation || object instanceof Alias)
                    .forEach(object -> freed.add(ObjectNames.of(object).qualifiedName()));
        }
        draft.remove(doomed.keySet());
        dropUnusedMirrors(draft);
        dropOwnSecrets(draft, doomed.values());
    }

    /** A hold that is also on something else stays, since that history could not be had back. */
    private void cascade(List<CatalogObject> dependents, Map<Long, CatalogObject> doomed) {
        for (CatalogObject dependent : dependents) {
            if (dependent instanceof Hold hold && Holds.outlasts(draft, hold, doomed.keySet())) {
                doomed.remove(hold.id());
            }
        }
        List<CatalogObject> dropped = dependents.stream()
                .filter(object -> doomed.containsKey(object.id()))
                .toList();
        if (!dropped.isEmpty()) {
            draft.notice("also dropped " + list(dropped));
        }
    }

    /** Whether a name was dropped with nothing left to read it. */
    boolean freed(QualifiedName name) {
        return freed.contains(name);
    }

    /** Refuses a drop that has left a name in use with nothing behind it. */
    void requireNoneInUse() {
        if (!inUse.isEmpty()) {
            Rebinding.attempt(draft);
        }
        for (InUse dropped : inUse) {
            List<CatalogObject> dependents = visibleDependents(dropped.object());
            // What takes its name does not have its history.
            boolean held = !draft.catalog()
                    .dependents(Hold.class, dropped.object().id())
                    .isEmpty();
            if (held
                    || (!dependents.isEmpty()
                            && draft.holder(ObjectNames.of(dropped.object())).isEmpty())) {
                throw refusal(dropped.object(), dependents).at(dropped.position());
            }
        }
    }

    private static FreshetException refusal(CatalogObject target, List<CatalogObject> dependents) {
        return new FreshetException(
                        ErrorCode.HAS_DEPENDENTS,
                        "cannot drop " + ObjectNames.of(target) + " without CASCADE, because of what depends on it: "
                                + list(dependents))
                .withHint("Drop those first, or add CASCADE to drop them too.");
    }

    private List<CatalogObject> visibleDependents(CatalogObject target) {
        return withDependents(target).values().stream()
                .filter(object -> object.id() != target.id() && !(object instanceof Index || object instanceof Mirror))
                .toList();
    }

    private Map<Long, CatalogObject> withDependents(CatalogObject target) {
        Map<Long, CatalogObject> reached = new TreeMap<>();
        Deque<CatalogObject> pending = new ArrayDeque<>(List.of(target));
        if (target instanceof Schema schema) {
            draft.catalog().all(CatalogObject.class).stream()
                    .filter(object -> !(object instanceof Mirror)
                            && schema.name().equals(ObjectNames.of(object).schema()))
                    .forEach(pending::add);
        }
        while (!pending.isEmpty()) {
            CatalogObject object = pending.remove();
            if (reached.put(object.id(), object) == null) {
                pending.addAll(draft.dependents(object));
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
                dropOwnSecret(draft, source);
            }
        }
    }

    /** Drops the secret that took the password of a source as it was, unless something still uses it. */
    static void dropOwnSecret(Draft draft, Source source) {
        draft.catalog()
                .secret(ObjectNames.passwordSecret(source.name()))
                .filter(secret -> source.dependencies().contains(secret.id())
                        && draft.dependents(secret).isEmpty())
                .ifPresent(secret -> draft.remove(Set.of(secret.id())));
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
