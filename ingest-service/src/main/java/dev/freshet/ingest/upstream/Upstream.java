package dev.freshet.ingest.upstream;

import reactor.core.publisher.Mono;

/** One source's upstream. Any replica may {@link #mark}; the rest is for the holder of the source's lease. */
public interface Upstream extends AutoCloseable {
    /**
     * Makes the change stream reach a new boundary. A stream that has reached the marker, in its run, has delivered all
     * that was committed at the call.
     */
    Mono<Marker> mark();

    /** The {@linkplain Marker#run() run} in which a boundary was read, from the state that was stored with it. */
    String runOf(String state);

    /**
     * Keeps the source from getting in the way of the application's writes, whether or not a session runs. It ends at
     * once if that needs no work, and otherwise only with an error.
     */
    Mono<Void> protect();

    /** How much of its own log the upstream keeps for this source. */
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
