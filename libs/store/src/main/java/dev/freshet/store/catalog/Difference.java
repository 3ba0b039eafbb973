package dev.freshet.store.catalog;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a catalog transaction writes and drops, in the forms that {@code commit_catalog} takes. */
final class Difference {
    private final Catalog base;
    private final Catalog draft;
    private final Map<Long, CatalogObject> written = new LinkedHashMap<>();
    private final List<CatalogObject> dropped = new ArrayList<>();

    Difference(Catalog base, Catalog draft) {
        this.base = base;
        this.draft = draft;
        for (CatalogObject object : draft.all(CatalogObject.class)) {
            CatalogObject old = base.find(CatalogObject.class, object.id()).orElse(null);
            if (old == null ? object.id() < base.nextId() : !keepsItsState(old, object)) {
                throw new IllegalArgumentException("the id of " + object + " belongs to something else");
            }
            if (!object.dependencies().stream().allMatch(this::isKept)) {
                throw new IllegalArgumentException(object + " depends on something that does not exist");
            }
            if (!object.equals(old)) {
                written.put(object.id(), object);
            }
        }
        for (CatalogObject object : base.all(CatalogObject.class)) {
            if (!isKept(object.id())) {
                dropped.add(object);
            }
        }
    }

    String writtenJson() {
        return Records.json(written.values().stream()
                .map(object -> Map.of(
                        "id", object.id(),
                        "kind", Records.kind(object),
                        "definition", Records.json(object),
                        "inputs", object instanceof View view ? view.inputs() : List.of()))
                .toList());
    }

    Long[] droppedIds() {
        return dropped.stream().map(CatalogObject::id).toArray(Long[]::new);
    }

    String retiredJson() {
        List<Map<String, Object>> retired = new ArrayList<>();
        for (CatalogObject object : dropped) {
            if (object instanceof Source source) {
                Map<String, Object> fields =
                        new HashMap<>(Map.of("id", source.id(), "definition", Records.json(source)));
                if (source.passwordSecretId() != null) {
                    fields.put(
                            "sealed_password",
                            base.get(Secret.class, source.passwordSecretId()).sealed());
                }
                retired.add(fields);
            }
        }
        return Records.json(retired);
    }

    Catalog committedAt(long time) {
        return new Catalog(
                time,
                draft.nextId(),
                draft.all(CatalogObject.class).stream()
                        .map(object -> new Catalog.Entry(
                                object, written.containsKey(object.id()) ? time : base.changedAt(object.id())))
                        .toList());
    }

    private boolean isKept(long id) {
        return draft.find(CatalogObject.class, id).isPresent();
    }

    /** Whether what the store holds for the old definition is right for the new one. */
    private static boolean keepsItsState(CatalogObject old, CatalogObject redefined) {
        if (old instanceof Stored before && redefined instanceof Stored after) {
            if (!before.types().equals(after.types())
                    || !before.key().equals(after.key())
                    || !before.dependencies().equals(after.dependencies())) {
                return false;
            }
        }
        return old.getClass() == redefined.getClass();
    }
}
