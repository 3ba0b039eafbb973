package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.store.catalog.NameHistory;

/**
 * What the statements on history need to know of the store.
 *
 * @param now the time of the request, which is the same in all its attempts
 * @param catalog the whole catalog at which the names' history was read
 */
public record Past(long now, Catalog catalog, NameHistory names) {}
