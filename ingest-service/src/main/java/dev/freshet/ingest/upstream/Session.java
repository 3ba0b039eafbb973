package dev.freshet.ingest.upstream;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.LogWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One attempt to read an upstream. After an error from anything but a snapshot, it is closed and a new one starts from
 * what the store holds.
 *
 * <p>Invariant: what has been stored from {@link #changes()} holds, for each mirror in a stored {@link Verdict}, every
 * transaction since before any snapshot that is opened later, once and in commit order.
 */
public interface Session extends AutoCloseable {
    /**
     * Shuts every other session of the source out of the upstream. It makes nothing there. The caller must then check
     * that it still owns a source that still exists.
     */
    Mono<Void> takeOver();

    /**
     * Goes on from {@code resume} if any of the mirrors was followed then. Otherwise nothing can be lost, and it begins a
     * new epoch at the upstream's present, making anew what it needs there. This, {@link #changes()} and
     * {@link #verify()} fail with {@link StreamGap} when the epoch cannot go on and copying the tables again mends that. Where it would lose rows, they fail with a {@code FreshetException} instead, until the user has the mirrors resynced or dropped.
     *
     * @param resume the last stored boundary, with its {@link Verdict#state()} and {@link Verdict#history()}
     * @param mirrors those that are not stale
     */
    Mono<Void> start(LogWriter.@Nullable Resume resume, List<Mirror> mirrors);

    /** Follows exactly these mirrors from now on, as they are now recorded, beside the running stream. One call at a time. */
    Mono<Void> follow(List<Mirror> mirrors);

    /**
     * The endless stream, for one subscriber. An element holds all that has arrived since the one before, up to a limit
     * at which the upstream is made to wait.
     */
    Flux<Changes> changes();

    /** Looks for what the stream does not tell. The answer covers all the changes delivered before the call. It is called once after each element of {@link #changes()}, before the next is asked for, and its state is stored with that element. */
    Mono<Verdict> verify();

    /** Lets the upstream forget what lies before a position that has been stored. */
    void acknowledge(long position);

    Mono<Long> estimateRows(Mirror mirror);

    /** A snapshot that has not begun, which the caller closes. */
    UpstreamSnapshot newSnapshot();

    @Override
    void close();
}
