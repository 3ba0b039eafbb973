package dev.freshet.store.timeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/**
 * What this process knows of the frontiers: its last reading, and its own commits since. They never go back, because a
 * commit is not taken in while a reading that may lack it is under way. Readings come one at a time.
 */
final class KnownFrontiers {
    /**
     * Frontiers, and the reading that they rest on.
     *
     * @param reading how many had begun once that had
     * @param toldAtNanos when those who follow the frontiers last had to hear of them
     * @param broadcastAtNanos likewise for those who follow only one aspect of them
     */
    record Known(Frontiers frontiers, long reading, long readAtNanos, long toldAtNanos, long broadcastAtNanos) {}

    private static final long BROADCAST_NANOS = Duration.ofMillis(500).toNanos();

    private final Duration repeatAfter;
    private final Runnable readAgain;
    private final Sinks.Many<Known> published = Sinks.many().replay().latest();

    /** Each writer adds one commit at a time, for as long as one reading takes. */
    private final List<OwnCommit> waiting = new ArrayList<>();

    private volatile long begun;
    private long begunAtNanos;
    private boolean underWay;

    /** Readings up to this one may lack something that this process has written. */
    private volatile long outdated;

    private @Nullable Reading reading;
    private volatile @Nullable Known latest;

    /**
     * Knows nothing until the first reading.
     *
     * @param repeatAfter when frontiers that stay the same are news again
     * @param readAgain called when it takes another reading to show a commit
     */
    KnownFrontiers(Duration repeatAfter, Runnable readAgain) {
        this.readAgain = readAgain;
        this.repeatAfter = repeatAfter;
    }

    /** The latest frontiers, unless they are outdated or their reading began longer ago than {@code age}. */
    @Nullable
    Known within(Duration age) {
        long lacking = outdated;
        Known known = latest;
        return known != null && known.reading() > lacking && System.nanoTime() - known.readAtNanos() <= age.toNanos()
                ? known
                : null;
    }

    /** Whether the store has been heard from, and its followers told, too recently for a poll to add anything. */
    boolean isLively() {
        Known known = within(repeatAfter);
        return known != null && isNews(known);
    }

    /** The news from the next reading on. One under way may be older than what the subscriber has seen elsewhere. */
    Flux<Frontiers> news() {
        return later().distinctUntilChanged(Known::toldAtNanos).map(Known::frontiers);
    }

    /** Likewise, less most of the news that changes neither an aspect nor anything but times. */
    Flux<Frontiers> news(Function<Frontiers, ?> aspect) {
        return later().distinctUntilChanged(known -> List.of(known.broadcastAtNanos(), aspect.apply(known.frontiers())))
                .map(Known::frontiers);
    }

    synchronized void beginReading() {
        begun = begun + 1;
        begunAtNanos = System.nanoTime();
        underWay = true;
    }

    synchronized Frontiers endReading(Reading taken) {
        underWay = false;
        reading = taken;
        if (!waiting.isEmpty() && (outdated == begun || !waiting.stream().allMatch(taken::include))) {
            miss();
        }
        waiting.clear();
        return publish(taken.frontiers(), begun, begunAtNanos);
    }

    /** The next poll finds the commits that were waiting. */
    synchronized void failReading() {
        underWay = false;
        waiting.clear();
        outdate();
    }

    /** Takes in a durable commit, now or after the reading under way. */
    synchronized void include(OwnCommit commit) {
        Known known = latest;
        if (underWay) {
            waiting.add(commit);
        } else if (reading != null && known != null && known.reading() > outdated && reading.include(commit)) {
            publish(reading.frontiers(), known.reading(), known.readAtNanos());
        } else {
            miss();
        }
    }

    /** Notes that only a later reading can be relied on. */
    synchronized void outdate() {
        outdated = begun;
    }

    private Flux<Known> later() {
        long stale = begun;
        return published.asFlux().filter(known -> known.reading() > stale);
    }

    private void miss() {
        outdate();
        readAgain.run();
    }

    /** Reads ask for frontiers far more often than they move, and that must not wake all who follow them. */
    private Frontiers publish(Frontiers frontiers, long number, long readAtNanos) {
        Known last = latest;
        long now = System.nanoTime();
        Known next;
        if (last != null && isNews(last) && last.frontiers().equals(frontiers)) {
            next = new Known(last.frontiers(), number, readAtNanos, last.toldAtNanos(), last.broadcastAtNanos());
        } else if (last != null
                && now - last.broadcastAtNanos() < BROADCAST_NANOS
                && frontiers.differsOnlyInTimes(last.frontiers())) {
            next = new Known(frontiers, number, readAtNanos, now, last.broadcastAtNanos());
        } else {
            next = new Known(frontiers, number, readAtNanos, now, now);
        }
        latest = next;
        published.tryEmitNext(next);
        return next.frontiers();
    }

    private boolean isNews(Known known) {
        return System.nanoTime() - known.toldAtNanos() < repeatAfter.toNanos();
    }
}
