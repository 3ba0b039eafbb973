package dev.freshet.ingest.mysql.stream;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** Gives a thread's items to one subscriber, and makes the thread wait until they are asked for. */
final class Outlet<T> {
    private @Nullable FluxSink<T> sink;
    private boolean closed;

    /** @param start is run once there is a subscriber, and {@code wake} whenever it asks for more */
    Flux<T> flux(Runnable start, Runnable wake) {
        return Flux.create(
                created -> {
                    attach(created);
                    created.onRequest(count -> {
                        signal();
                        wake.run();
                    });
                    created.onDispose(this::close);
                    start.run();
                },
                FluxSink.OverflowStrategy.ERROR);
    }

    synchronized boolean isAsked() {
        return sink != null && sink.requestedFromDownstream() > 0;
    }

    void give(T item) throws InterruptedException {
        awaitDemand().next(item);
    }

    void fail(Throwable why) {
        FluxSink<T> open;
        synchronized (this) {
            open = closed ? null : sink;
        }
        if (open != null) {
            open.error(why);
        }
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private synchronized FluxSink<T> awaitDemand() throws InterruptedException {
        while (!closed && !isAsked()) {
            wait();
        }
        if (closed) {
            throw new CancellationException();
        }
        return requireNonNull(sink);
    }

    private synchronized void attach(FluxSink<T> created) {
        sink = created;
    }

    private synchronized void signal() {
        notifyAll();
    }
}
