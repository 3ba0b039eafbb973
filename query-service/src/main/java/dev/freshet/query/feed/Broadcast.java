package dev.freshet.query.feed;

import dev.freshet.service.problem.Failures;
import dev.freshet.service.work.Workers;
import dev.freshet.store.hold.Reader;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One topic's cursor at the present, whose updates are encoded once for all who keep up. It waits for none of them. */
final class Broadcast {
    private final Cursor cursor;
    private final Claim claim;
    private final Workers workers;
    private final LongSupplier maxBytes;
    private final Rounds listeners = new Rounds();
    private final Disposable.Swap running = Disposables.swap();
    private volatile Backlog backlog;

    /** Takes over a cursor that is at a time, and a claim on that time. */
    Broadcast(Cursor cursor, long time, Claim claim, Workers workers, LongSupplier maxBytes) {
        this.cursor = cursor.on(workers);
        this.claim = claim;
        this.workers = workers;
        this.maxBytes = maxBytes;
        this.backlog = new Backlog(time, List.of(), time, null);
    }

    void start(Flux<Frontiers> progress) {
        running.update(progress.concatMap(this::follow, 0)
                .takeUntil(stride -> stride.failure() != null)
                .subscribe(null, failure -> publish(List.of(), backlog.through(), failure)));
    }

    Backlog backlog() {
        return backlog;
    }

    void add(Subscriber listener) {
        listeners.add(listener);
    }

    /** Returns whether that was the last, with whom it has stopped. */
    boolean remove(Subscriber listener) {
        if (!listeners.remove(listener)) {
            return false;
        }
        running.dispose();
        claim.close();
        return true;
    }

    private Mono<Cursor.Stride> follow(Frontiers frontiers) {
        return Mono.defer(() -> cursor.advance(frontiers, Long.MAX_VALUE))
                .flatMap(stride -> encode(stride.updates()).map(encoded -> {
                    claim.move(Reader.FEED, stride.meaning().ids(), stride.through());
                    publish(encoded, stride.through(), stride.failure());
                    return stride;
                }))
                .repeat()
                .takeUntil(stride -> stride.caughtUp() || stride.failure() != null)
                .last();
    }

    /** An update that is too large to keep as bytes stays as rows, which each subscriber encodes as it goes. */
    private Mono<List<Update>> encode(List<Update> updates) {
        return updates.isEmpty()
                ? Mono.just(updates)
                : workers.call(() -> updates.stream()
                        .map(update -> update.encodedWithin(maxBytes.getAsLong()))
                        .toList());
    }

    private void publish(List<Update> updates, long through, @Nullable Throwable failure) {
        backlog = backlog.plus(
                updates, through, failure == null ? null : Failures.explain(failure), maxBytes.getAsLong());
        if (!updates.isEmpty() || failure != null) {
            listeners.request();
        } else {
            listeners.forEach(listener -> {
                if (listener.until() <= through) {
                    listener.wake();
                }
            });
        }
    }
}
