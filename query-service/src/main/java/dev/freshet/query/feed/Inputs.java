package dev.freshet.query.feed;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Skipping;
import dev.freshet.query.replica.Recent;
import dev.freshet.query.replica.Replicas;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.Store;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the stored relations behind a meaning, through this process's replicas. Times are below the frontiers' uppers. */
record Inputs(Store store, Replicas replicas) {
    /** About how many updates of each relation are read from the store at once. */
    private static final long STRETCH_UPDATES = 16_384;

    /** Each relation's changes by time, up to and including {@code through}. */
    record Stretch(NavigableMap<Long, Map<Long, Delta>> changes, long through, Map<Long, Recent> recent) {
        /** The relations at a time in the stretch, if all are in memory. */
        Optional<Map<Long, Contents>> at(long time) {
            return inMemory(recent, time);
        }
    }

    /** The last time at which all are complete. */
    static long completeThrough(Meaning meaning, Frontiers frontiers) {
        long through = frontiers.clock();
        for (Lineage input : meaning.inputs()) {
            through = Math.min(through, frontier(input.relation(), frontiers).upper() - 1);
        }
        return through;
    }

    /** Their contents at a time. Fails if one has an error then. */
    Mono<Map<Long, Contents>> contents(Meaning meaning, Frontiers frontiers, long time) {
        return each(
                meaning,
                relation -> replicas.of(relation)
                        .at(frontier(relation, frontiers), time, Set.of())
                        .doOnNext(contents -> meaning.refuse(contents.errors(), time)));
    }

    /** Their contents at a time if those are in memory, and otherwise nothing. Fails if one has an error then. */
    Mono<Map<Long, Contents>> contentsAtHand(Meaning meaning, Frontiers frontiers, long time) {
        Mono<?> storedErrors = each(
                meaning,
                relation -> store.collections()
                        .errors(relation, time)
                        .doOnNext(errors -> meaning.refuse(Skipping.apply(relation, errors), time)));
        return each(meaning, relation -> recent(relation, frontiers))
                .flatMap(recent -> Mono.justOrEmpty(inMemory(recent, time)))
                .doOnNext(all -> all.values().forEach(contents -> meaning.refuse(contents.errors(), time)))
                .switchIfEmpty(storedErrors.then(Mono.empty()));
    }

    /** Their changes after a time: up to {@code limit}, or less far if there are many to read from the store. */
    Mono<Stretch> changes(Meaning meaning, Frontiers frontiers, long after, long limit) {
        return each(meaning, relation -> recent(relation, frontiers))
                .flatMap(recent -> Flux.fromIterable(recent.entrySet())
                        .filter(input -> input.getValue().at(after).isEmpty())
                        .flatMap(input -> store.collections().stretch(input.getKey(), after, STRETCH_UPDATES))
                        .reduce(limit, Math::min)
                        .flatMap(through -> each(
                                        meaning,
                                        relation -> Objects.requireNonNull(recent.get(relation.id()))
                                                .changes(after, through))
                                .map(changes -> new Stretch(byTime(changes), through, recent))));
    }

    private static Optional<Map<Long, Contents>> inMemory(Map<Long, Recent> recent, long time) {
        Map<Long, Contents> contents = new HashMap<>();
        recent.forEach((id, each) -> each.at(time).ifPresent(found -> contents.put(id, found)));
        return Optional.of(contents).filter(found -> found.size() == recent.size());
    }

    private static NavigableMap<Long, Map<Long, Delta>> byTime(Map<Long, List<TimedDelta>> byRelation) {
        NavigableMap<Long, Map<Long, Delta>> changes = new TreeMap<>();
        byRelation.forEach((id, history) -> history.forEach(timed ->
                changes.computeIfAbsent(timed.time(), time -> new HashMap<>()).put(id, timed.delta())));
        return changes;
    }

    private Mono<Recent> recent(Relation relation, Frontiers frontiers) {
        return Recent.of(replicas.of(relation), frontier(relation, frontiers));
    }

    private static <T> Mono<Map<Long, T>> each(Meaning meaning, Function<Relation, Mono<T>> read) {
        return Flux.fromIterable(meaning.relations())
                .flatMap(relation -> read.apply(relation).map(value -> Map.entry(relation.id(), value)))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private static CollectionFrontier frontier(Relation relation, Frontiers frontiers) {
        return frontiers
                .collection(relation.id())
                .orElseThrow(() -> new FreshetException(
                        ErrorCode.COMPACTED,
                        "\"" + relation.name()
                                + "\" has been dropped, and with it the changes that were still to be sent"));
    }
}
