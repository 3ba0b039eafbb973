package dev.freshet.ingest.upstream;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.LogWriter;
import java.util.List;
import reactor.core.publisher.Mono;

/** One source's upstream. Any replica may {@link #mark}; the rest is for the holder of the source's lease. */
public interface Upstream extends AutoCloseable {
    /**
     * A stream that {@linkplain #hasReached has reached} the marker has delivered all that was committed at the call. The
     * stream of a session of this handle reaches a new boundary, even if nothing has happened upstream.
     */
    Mono<Marker> mark();

    /** Likewise, but the marker need only stand for the changes of these mirrors, which may be much cheaper to find. */
    default Mono<Marker> mark(List<Mirror> mirrors) {
        return mark();
    }

    /** The {@linkplain Marker#run() run} in which a boundary was read, from the state that was stored with it. */
    String runOf(String state);

    /**
     * Whether the stream has delivered all that a marker stands for. The position alone would not do: an upstream that
     * was restored gives markers at positions long passed.
     *
     * @param stored a boundary and its state, without the history
     */
    default boolean hasReached(Marker marker, LogWriter.Resume stored) {
        return stored.boundary().position() >= marker.position()
                && runOf(stored.state()).equals(marker.run());
    }

    /**
     * Keeps the source from getting in the way of the application's writes, whether or not a session runs. It ends at
     * once if that needs no work, and otherwise only with an error.
     */
    Mono<Void> protect();

    /** How much of its own log the upstream keeps for this source. Empty if it keeps none on our account. */
    Mono<Long> retainedBytes();

    /** A session that has not started, which the caller closes. */
    Session newSession(Obstacles obstacles);

    /**
     * Ends any session, on whichever replica, and removes all that the source made upstream. It may be repeated.
     */
    Mono<Void> cleanUp();

    @Override
    void close();
}
