package dev.freshet.store.timeline;

import dev.freshet.model.catalog.View;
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

    /** Whether the two have the same catalog, and nothing has started, failed, been marked or changed its feed between them. */
    boolean differsOnlyInTimes(Frontiers other) {
        if (catalogTime != other.catalogTime) {
            return false;
        }
        for (Map.Entry<Long, CollectionFrontier> entry : collections.entrySet()) {
            CollectionFrontier theirs = other.collections.get(entry.getKey());
            if (theirs == null || !entry.getValue().differsOnlyInTimes(theirs)) {
                return false;
            }
        }
        return true;
    }

    public Optional<CollectionFrontier> collection(long id) {
        return Optional.ofNullable(collections.get(id));
    }

    /** Whether a view has been dropped, or has retired and reached its end. */
    public boolean isOver(long viewId) {
        return collection(viewId).map(CollectionFrontier::finished).orElse(true);
    }

    /** Whether a view's owner has a time at which to build its state. */
    public boolean canStart(View view) {
        return collection(view.id())
                .filter(own -> !own.finished())
                .filter(own -> own.started() || readableThrough(view) >= own.createdAt())
                .isPresent();
    }

    /** The last time before a view's end at which every input is complete. */
    public long readableThrough(View view) {
        long end = collection(view.id()).map(CollectionFrontier::end).orElse(0L);
        long complete = view.inputs().stream()
                .mapToLong(id -> collection(id).map(CollectionFrontier::upper).orElse(0L) - 1)
                .min()
                .orElse(clock);
        return Math.min(complete, end - 1);
    }

    public Optional<SourceFrontier> source(long id) {
        return Optional.ofNullable(sources.get(id));
    }
}
