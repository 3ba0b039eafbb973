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
    private static final long QUIET_MICROS = 10_000_000;

    public Frontiers {
        collections = Map.copyOf(collections);
        sources = Map.copyOf(sources);
    }

    /** Whether neither the catalog nor any collection has changed for 10 seconds, so that upkeep has little to find. */
    public boolean isQuiet() {
        long changed = catalogTime;
        for (CollectionFrontier collection : collections.values()) {
            changed = Math.max(changed, collection.lastChange());
        }
        return changed <= clock - QUIET_MICROS;
    }

    public Optional<CollectionFrontier> collection(long id) {
        return Optional.ofNullable(collections.get(id));
    }

    public Optional<SourceFrontier> source(long id) {
        return Optional.ofNullable(sources.get(id));
    }
}
