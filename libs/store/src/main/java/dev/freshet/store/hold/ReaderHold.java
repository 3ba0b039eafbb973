package dev.freshet.store.hold;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;

/** Keeps some collections' contents at a time, and every change after it, until it is closed. Any thread may use it. */
public final class ReaderHold implements AutoCloseable {
    private static final long BRIEF_NANOS = 250_000_000;

    private final ReaderHolds holds;
    private final Reader reader;
    private final List<Long> collectionIds;
    private final AtomicLong time;
    private final long openedAtNanos = System.nanoTime();
    private volatile boolean secured;

    ReaderHold(ReaderHolds holds, Reader reader, List<Long> collectionIds, long time) {
        this.holds = holds;
        this.reader = reader;
        this.collectionIds = collectionIds;
        this.time = new AtomicLong(time);
    }

    /**
     * Completes once the store keeps this hold's time: at once if it keeps an earlier one for this process already, and
     * otherwise after a write that all who wait share. It fails with {@code COMPACTED} if a collection's since is past
     * the time; the hold then still keeps what is left, until it is closed. A dropped collection is passed over.
     */
    public Mono<Void> secure() {
        return Mono.defer(() -> {
            secured = true;
            return holds.secure(this);
        });
    }

    /** Lets go of the times before {@code later}. It never moves back. */
    public void advance(long later) {
        time.accumulateAndGet(later, Math::max);
    }

    @Override
    public void close() {
        holds.close(this);
    }

    /** Whether it is a read that has only just begun. Most end soon, and then the store need never hear of them. */
    boolean isBrief() {
        return reader == Reader.READ && !secured && System.nanoTime() - openedAtNanos < BRIEF_NANOS;
    }

    Reader reader() {
        return reader;
    }

    List<Long> collectionIds() {
        return collectionIds;
    }

    long time() {
        return time.get();
    }
}
