package dev.freshet.store.timeline;

import java.util.Map;
import java.util.Optional;

/**
 * The store's progress at one instant. It covers exactly the collections and sources of the catalog at
 * {@code catalogTime}, by their ids.
 *
 * @param clock the last time taken
 */
public record Frontiers(
        long clock, long catalogTime, Map<Long, CollectionFrontier> collections, Map<Long, SourceFrontier> sources) {
    public Frontiers {
        collections = Map.copyOf(collections);
        sources = Map.copyOf(sources);
    }

    public Optional<CollectionFrontier> collection(long id) {
        return Optional.ofNullable(collections.get(id));
    }

    public Optional<SourceFrontier> source(long id) {
        return Optional.ofNullable(sources.get(id));
    }
}
