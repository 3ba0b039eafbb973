package dev.freshet.store.catalog;

import dev.freshet.columns.type.EnumGrowth;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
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
    private final Map<Long, Catalog.Entry> written = new LinkedHashMap<>();
    private final List<CatalogObject> dropped = new ArrayList<>();

    Difference(Catalog base, Catalog draft) {
        this.base = base;
        this.draft = draft;
        for (Catalog.Entry entry : draft.entries()) {
            CatalogObject object = entry.object();
            CatalogObject old = base.find(CatalogObject.class, object.id()).orElse(null);
            if (old == null ? object.id() < base.nextId() : !keepsItsState(old, object)) {
                throw new IllegalArgumentException("the id of " + object + " belongs to something else");
            }
            if (!(entry.phase() instanceof Phase.Retired)
                    && !object.dependencies().stream().allMatch(this::isKept)) {
                throw new IllegalArgumentException(object + " depends on something that does not exist");
            }
            if (!object.equals(old)
                    || !entry.phase().equals(base.entry(object.id()).phase())) {
                written.put(object.id(), entry);
            }
        }
        for (CatalogObject object : base.all(CatalogObject.class)) {
            if (!isKept(object.id())) {
                dropped.add(object);
            }
        }
    }

    String writtenJson() {
        return Records.json(written.values().stream().map(this::columns).toList());
    }

    private Map<String, Object> columns(Catalog.Entry entry) {
        CatalogObject object = entry.object();
        Map<String, Object> columns = new HashMap<>(Records.columns(entry.phase()));
        columns.put("id", object.id());
        columns.put("kind", Records.kind(object));
        columns.put("definition", Records.json(object));
        columns.put("inputs", object instanceof View view ? view.inputs() : List.of());
        columns.put("keeps_time", keepsItsTime(entry));
        if (object instanceof Mirror mirror) {
            columns.put("source_id", mirror.sourceId());
        }
        if (object instanceof Relation relation && relation.retain().stated() != null) {
            columns.put("retain", relation.retain().micros());
        }
        return columns;
    }

    Long[] droppedIds() {
        return dropped.stream().map(CatalogObject::id).toArray(Long[]::new);
    }

    String retiredJson() {
        List<Map<String, Object>> retired = new ArrayList<>();
        for (CatalogObject object : dropped) {
            if (object instanceof Source source) {
                retired.add(Map.of(
                        "id",
                        source.id(),
                        "definition",
                        Records.json(source),
                        "sealed_options",
                        Records.json(source.optionsIn(base).map(Secret::sealed))));
            }
        }
        return Records.json(retired);
    }

    Catalog committedAt(long time) {
        return new Catalog(
                time,
                draft.nextId(),
                draft.entries().stream()
                        .map(entry -> new Catalog.Entry(
                                entry.object(), keepsItsTime(entry) ? base.changedAt(entry.id()) : time, entry.phase()))
                        .toList());
    }

    /** Reads are never earlier than this time, so it moves with the phase and with what the object's name means. */
    private boolean keepsItsTime(Catalog.Entry entry) {
        CatalogObject old = base.find(CatalogObject.class, entry.id()).orElse(null);
        if (old == null
                || base.entry(entry.id()).phase().getClass() != entry.phase().getClass()) {
            return false;
        }
        if (old instanceof Relation before && entry.object() instanceof Relation after) {
            return before.name().equals(after.name());
        }
        return !(old instanceof Alias) || old.equals(entry.object());
    }

    private boolean isKept(long id) {
        return draft.find(CatalogObject.class, id).isPresent();
    }

    /** Whether what the store holds for the old definition is right for the new one. */
    private static boolean keepsItsState(CatalogObject old, CatalogObject redefined) {
        if (old instanceof Stored before && redefined instanceof Stored after) {
            if (!EnumGrowth.covers(after.types(), before.types())
                    || !before.key().equals(after.key())
                    // Transform moves a subsource to another mirror.
                    || (!(before instanceof Subsource) && !before.dependencies().equals(after.dependencies()))) {
                return false;
            }
        }
        return old.getClass() == redefined.getClass();
    }
}
