package dev.freshet.model.catalog;

import java.util.List;

/**
 * A named credential.
 *
 * @param sealed the value, encrypted under a key that the store does not hold
 */
public record Secret(long id, String name, String sealed) implements CatalogObject {
    @Override
    public List<Long> dependencies() {
        return List.of();
    }

    @Override
    public String toString() {
        return "secret " + name;
    }
}
