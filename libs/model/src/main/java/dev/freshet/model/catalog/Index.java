package dev.freshet.model.catalog;

import java.util.List;

/** A second order in which query replicas keep a relation's rows. It has no rows in the store. */
public record Index(long id, QualifiedName name, long relationId, List<Integer> key) implements CatalogObject {
    public Index {
        key = List.copyOf(key);
    }

    @Override
    public List<Long> dependencies() {
        return List.of(relationId);
    }
}
