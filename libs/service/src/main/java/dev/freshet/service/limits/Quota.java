package dev.freshet.service.limits;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** An amount that all requests share, such as bytes or places. Nothing waits for it: who wants too much is refused. */
public final class Quota {
    private final long capacity;
    private final String refusal;
    private final String hint;
    private final AtomicLong used = new AtomicLong();

    /** The refusal and the hint are those of a {@code TOO_BUSY}. */
    public Quota(long capacity, String refusal, String hint) {
        this.capacity = capacity;
        this.refusal = refusal;
        this.hint = hint;
    }

    public long used() {
        return used.get();
    }

    /** Runs work with a share that starts empty, and is given back however the work ends. */
    public <T> Mono<T> share(Function<Share, Mono<T>> work) {
        return Mono.using(Share::new, work, Share::close);
    }

    /** Runs work that takes one place. */
    public <T> Mono<T> admit(Mono<T> work) {
        return share(place -> {
            place.resize(1);
            return work;
        });
    }

    /** What one request holds. */
    public final class Share {
        private long amount;
        private boolean closed;

        private Share() {}

        /** Work that outlives its request takes nothing more. */
        public synchronized void resize(long wanted) {
            long growth = wanted - amount;
            if (closed || growth == 0) {
                return;
            }
            if (used.getAndUpdate(before -> before + growth > capacity ? before : before + growth) + growth
                    > capacity) {
                throw new FreshetException(ErrorCode.TOO_BUSY, refusal).withHint(hint);
            }
            amount = wanted;
        }

        private synchronized void close() {
            resize(0);
            closed = true;
        }
    }
}
