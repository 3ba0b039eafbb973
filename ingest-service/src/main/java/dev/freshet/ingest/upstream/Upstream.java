package dev.freshet.ingest.upstream;

import reactor.core.publisher.Mono;

/** One source's upstream. Any replica may {@link #mark}; the rest is for the holder of the source's lease. */
public interface Upstream extends AutoCloseable {
    /**
     * Makes the change stream reach a new boundary. A stream that has reached the returned position has delivered all
     * that was committed at the call.
     */
    Mono<Long> mark();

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
