package dev.freshet.query.replica;

import dev.freshet.dataflow.run.Contents;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.timeline.CollectionFrontier;
import java.util.List;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** A relation's changes up to some frontier, for a consumer that keeps no traces of its own. It is immutable. */
public final class Recent {
    private final Replica replica;
    private final Window window;

    private Recent(Replica replica, Window window) {
        this.replica = replica;
        this.window = window;
    }

    public static Mono<Recent> of(Replica replica, CollectionFrontier frontier) {
        return replica.reach(frontier).map(window -> new Recent(replica, window));
    }

    /** The relation at a time, if that and all later changes are in memory. */
    public Optional<Contents> at(long time) {
        return window.at(time);
    }

    /** The changes in {@code (after, through]}, from the store if they are not in memory. */
    public Mono<List<TimedDelta>> changes(long after, long through) {
        return replica.changes(window, after, through);
    }
}
