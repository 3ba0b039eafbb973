package dev.freshet.model.catalog;

import java.util.List;

/** A schema that a user made. The default and the system schema always exist and have no object. */
public record Schema(long id, String name) implements CatalogObject {
    @Override
    public List<Long> dependencies() {
        return List.of();
    }
}
