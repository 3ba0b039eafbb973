package dev.freshet.query.replica;

import dev.freshet.dataflow.run.Contents;
import dev.freshet.service.work.Workers;
import dev.freshet.store.collection.TimedDelta;
import dev.freshet.store.timeline.CollectionFrontier;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One consumer's place in a relation's history, from which it gets every later version in order. It shares the
 * replica's traces. When it falls behind the replica's window, or an index that it uses is dropped, it keeps traces of
 * its own until it can share again.
 */
public final class Follower {
    private final Replica replica;
    private final Set<List<Integer>> keys;
    private long time;
    private Contents contents;
    private @Nullable Arrangements own;

    private Follower(Replica replica, Set<List<Integer>> keys, long time, Contents contents) {
        this.replica = replica;
        this.keys = keys;
        this.time = time;
        this.contents = contents;
    }

    /** Starts at a time that {@code frontier} shows to be readable, with the orders of {@code keys}. */
    public static Mono<Follower> start(
            Replica replica, CollectionFrontier frontier, long time, Set<List<Integer>> keys) {
        return replica.at(frontier, time, keys).map(contents -> new Follower(replica, keys, time, contents));
    }

    /** The relation at the time that this has reached. */
    public Contents contents() {
        return contents;
    }

    /** Moves on to {@code through}, which is below the frontier's upper, and gives the versions on the way. */
    public Mono<List<Version>> advance(CollectionFrontier frontier, long through, Workers workers) {
        return replica.reach(frontier)
                .flatMap(window -> canShare(window)
                        ? Mono.just(share(window, through))
                        : replica.changes(window, time, through)
                                .flatMap(changes -> workers.call(() -> derive(changes))))
                .doOnNext(versions -> time = through);
    }

    private boolean canShare(Window window) {
        return window.reachesBackTo(time)
                && window.versions().stream()
                        .allMatch(version -> version.contents().keys().containsAll(keys));
    }

    private List<Version> share(Window window, long through) {
        own = null;
        // Also when nothing changed, so that runs which the replica has merged away are let go.
        contents = window.at(through).orElseThrow();
        return window.between(time, through);
    }

    private List<Version> derive(List<TimedDelta> changes) {
        if (own == null) {
            own = new Arrangements(contents);
            own.retain(keys);
        }
        List<Version> versions = changes.stream().map(own::apply).toList();
        contents = own.contents();
        return versions;
    }
}
