package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.store.collection.WrittenAhead;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The next step, as it is gathered. While the source is held it goes on growing, by net changes only. */
final class Draft {
    private final Map<Long, Uncommitted> changes = new HashMap<>();
    private final Map<Long, WrittenAhead> starting = new HashMap<>();
    private final Map<Long, Long> feeds = new HashMap<>();
    private OptionalLong upstreamTime = OptionalLong.empty();
    private long takenSequence;
    private Mono<Void> stored = Mono.empty();

    Draft(long sequence) {
        takenSequence = sequence;
    }

    void change(long collectionId, Delta delta) {
        changes.computeIfAbsent(collectionId, id -> new Uncommitted(delta.rows().order()))
                .add(delta);
    }

    /** Makes a collection readable, with what was written ahead plus its changes. */
    void start(long collectionId, WrittenAhead written) {
        starting.put(collectionId, written);
    }

    /** Records which mirror feeds a subsource from this step on, or 0 for none. */
    void feed(long subsourceId, long mirrorId) {
        feeds.put(subsourceId, mirrorId);
    }

    /** Notes when upstream committed operations that it includes. The first have waited longest. */
    void committedUpstream(long micros) {
        if (upstreamTime.isEmpty()) {
            upstreamTime = OptionalLong.of(micros);
        }
    }

    boolean changes(long collectionId) {
        return changes.containsKey(collectionId);
    }

    /** Leaves a collection as the steps already taken leave it. */
    void forget(long collectionId) {
        changes.remove(collectionId);
        starting.remove(collectionId);
        feeds.remove(collectionId);
    }

    /** Completes once all the steps taken so far are in the store. */
    Mono<Void> stored() {
        return stored;
    }

    /** Whether a step that ends at {@code sequence} would do nothing. */
    boolean isEmpty(long sequence) {
        return sequence == takenSequence && changes.isEmpty() && starting.isEmpty() && feeds.isEmpty();
    }

    Step take(long sequence) {
        Map<Long, Delta> deltas = new HashMap<>();
        changes.forEach((id, change) -> deltas.put(id, change.take()));
        Step step = new Step(sequence, deltas, Map.copyOf(starting), Map.copyOf(feeds), upstreamTime, Sinks.empty());
        upstreamTime = OptionalLong.empty();
        changes.clear();
        starting.clear();
        feeds.clear();
        takenSequence = sequence;
        stored = step.stored().asMono();
        return step;
    }

    long retainedBytes() {
        return changes.values().stream().mapToLong(Uncommitted::retainedBytes).sum();
    }
}
