package dev.freshet.store.database;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Scheduler;

/**
 * Makes a call to the store one at a time, and so in order, with one round trip for all who wait. They are then served
 * in turn by a few workers, since a hand-over to a thread for each would cost more than a lookup does.
 */
public final class SharedCall<T> {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int WAITERS_PER_WORKER = 32;

    /** The next call waits until these are served, and so gathers more to share it, but no longer than this. */
    private static final long PATIENCE_NANOS = 2_000_000;

    private final Supplier<Mono<T>> call;
    private final Scheduler workers;

    /** Who waits for the next call. The one under way may have begun before they asked. */
    private List<MonoSink<T>> waiting = new ArrayList<>();

    private boolean wanted;
    private boolean underWay;

    /** The call must give a value or fail. */
    public SharedCall(Supplier<Mono<T>> call, Scheduler workers) {
        this.call = call;
        this.workers = workers;
    }

    /** The result of a call that begins after this is subscribed to. Others wait behind whatever follows it. */
    public Mono<T> result() {
        return Mono.create(waiter -> {
            synchronized (this) {
                waiting.add(waiter);
                wanted = true;
            }
            beginIfWanted();
        });
    }

    /** Makes sure that a call begins after this. */
    public void request() {
        synchronized (this) {
            wanted = true;
        }
        beginIfWanted();
    }

    private void beginIfWanted() {
        List<MonoSink<T>> sharing;
        synchronized (this) {
            if (underWay || !wanted) {
                return;
            }
            underWay = true;
            wanted = false;
            sharing = waiting;
            waiting = new ArrayList<>();
        }
        Mono.defer(call)
                .subscribe(
                        value -> new Serving(sharing, waiter -> waiter.success(value)).begin(),
                        failure -> new Serving(sharing, waiter -> waiter.error(failure)).begin());
    }

    /** Hands out one call's outcome. */
    private final class Serving {
        private final List<MonoSink<T>> waiters;
        private final Consumer<MonoSink<T>> outcome;
        private final AtomicInteger taken = new AtomicInteger();
        private final AtomicBoolean ended = new AtomicBoolean();
        private final long beganAtNanos = System.nanoTime();

        Serving(List<MonoSink<T>> waiters, Consumer<MonoSink<T>> outcome) {
            this.waiters = waiters;
            this.outcome = outcome;
        }

        void begin() {
            try {
                for (int more = Math.min(CORES - 1, (waiters.size() - 1) / WAITERS_PER_WORKER); more > 0; more--) {
                    workers.schedule(this::serve);
                }
            } finally {
                serve();
            }
        }

        private void serve() {
            try {
                for (int next = taken.getAndIncrement(); next < waiters.size(); next = taken.getAndIncrement()) {
                    outcome.accept(waiters.get(next));
                    if (System.nanoTime() - beganAtNanos > PATIENCE_NANOS) {
                        endCall();
                    }
                }
            } finally {
                endCall();
            }
        }

        private void endCall() {
            if (!ended.getAndSet(true)) {
                synchronized (SharedCall.this) {
                    underWay = false;
                }
                beginIfWanted();
            }
        }
    }
}
