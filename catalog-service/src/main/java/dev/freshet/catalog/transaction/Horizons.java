package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.store.catalog.Effects;
import dev.freshet.store.hold.HoldListing;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a transaction asks of the clock and of {@code since}, and what it must wait for before it can have that. */
public final class Horizons {
    private final Draft draft;
    private final Map<Long, Long> held = new TreeMap<>();
    private final Map<Long, Long> compacted = new TreeMap<>();
    private long latest;

    Horizons(Draft draft) {
        this.draft = draft;
    }

    /** Notes a time that a statement names, which the clock must have reached. */
    void reach(long time) {
        latest = Math.max(latest, time);
    }

    void hold(long collectionId, long time) {
        held.merge(collectionId, time, Math::min);
    }

    /** The relation is one that was live when the transaction began. */
    void compact(long relationId, long time) {
        compacted.merge(relationId, time, Math::max);
    }

    /** How far the statements so far compact a relation of any generation, or 0. */
    long compactedTo(long relationId) {
        return compacted.entrySet().stream()
                .filter(entry -> draft.latest(entry.getKey()) == draft.latest(relationId))
                .mapToLong(Map.Entry::getValue)
                .max()
                .orElse(0);
    }

    Effects effects(Map<Long, FreshetException> resyncs) {
        return new Effects(resyncs, Map.copyOf(held), Map.copyOf(compacted));
    }

    /** The lines of a dry run. */
    Stream<String> changes() {
        return compacted.entrySet().stream()
                .map(entry -> "compact " + ObjectNames.of(relation(entry.getKey())) + " to " + entry.getValue());
    }

    /**
     * What has yet to reach a time: the clock, a view that is to be compacted, or a view that reads what is. None of
     * them goes back, so once there is none there never is.
     *
     * @param catalog the whole catalog of the frontiers
     * @throws FreshetException if that is a view that has failed, so that waiting is of no use
     */
    public Optional<String> awaited(Catalog catalog, Frontiers frontiers) {
        if (frontiers.clock() < latest) {
            return Optional.of("the clock to reach time " + latest + "; it is at " + frontiers.clock());
        }
        for (Map.Entry<Long, Long> compaction : compacted.entrySet()) {
            List<Long> generations = catalog.generations(compaction.getKey());
            long time = compaction.getValue();
            for (View view : catalog.all(View.class)) {
                CollectionFrontier frontier = frontiers.collection(view.id()).orElseThrow();
                boolean concerned =
                        generations.contains(view.id()) || !Collections.disjoint(view.inputs(), generations);
                if (concerned && frontier.readsFrom() < time && !isGivenUp(view, frontier, catalog)) {
                    if (frontier.failure() != null) {
                        throw refusal(
                                        relation(compaction.getKey()),
                                        time,
                                        ObjectNames.of(view) + ", which has failed at time " + frontier.readsFrom())
                                .withHint("Drop the view, or replace it and compact it too. It failed with: "
                                        + frontier.failure().error().detail());
                    }
                    return Optional.of(ObjectNames.of(view) + " to reach time " + time);
                }
            }
        }
        return Optional.empty();
    }

    /** Whether a view failed, was replaced, and now loses all its history, so that nothing waits for it to recover. */
    private boolean isGivenUp(View view, CollectionFrontier frontier, Catalog catalog) {
        return frontier.failure() != null
                && catalog.heir(view.id())
                        .filter(heir -> compactedTo(heir.id()) >= frontier.end())
                        .isPresent();
    }

    /** The refusal by the first of some readers that needs what is to be compacted. */
    public Optional<FreshetException> refusalBy(List<HoldListing.Held> readers) {
        return readers.stream()
                .filter(reader -> reader.time() < compacted.getOrDefault(reader.relationId(), 0L))
                .findFirst()
                .map(reader -> refusal(
                                relation(reader.relationId()),
                                compactedTo(reader.relationId()),
                                "a " + reader.reader() + " at time " + reader.time())
                        .withHint(
                                "Compact to its time, or try again when it has ended. It is listed in freshet.holds."));
    }

    static FreshetException refusal(Relation relation, long time, String holder) {
        return new FreshetException(
                ErrorCode.HELD,
                "cannot compact \"" + relation.name() + "\" to time " + time + ": it is held by " + holder);
    }

    private Relation relation(long id) {
        return draft.base().get(Relation.class, id);
    }
}
