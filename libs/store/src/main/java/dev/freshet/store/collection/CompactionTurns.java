package dev.freshet.store.collection;

import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** When each of one owner's collections is compacted. Passes follow each other, so it needs no lock. */
final class CompactionTurns {
    /** A changing collection is left until it has this many new batches. A join of more holds up changes for longer. */
    static final long MOST_GATHERED_BATCHES = 24;

    static final Duration INTERVAL = Duration.ofSeconds(2);

    /** Between passes while a collection changes so often that more than that would gather. */
    static final Duration HURRIED_INTERVAL = Duration.ofMillis(500);

    /** Each turn lists all of a collection's batches, so one with a long history is never hurried. */
    static final int MOST_HURRIED_BATCHES = 1024;

    private static final long INTERVAL_MICROS = INTERVAL.toNanos() / 1000;
    private static final long LONGEST_GATHERING_MICROS = 30_000_000;
    private static final long IDLE_MICROS = 10_000_000;

    /** An idle collection has a turn this often, as its since moves on. */
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(10);

    /** What a pass does about a collection. */
    enum Turn {
        NONE,
        IF_GATHERED,
        DUE,
        IDLE
    }

    /** @param finished no later turn will find work, unless the collection or the catalog changes */
    record Outcome(boolean finished, int batchCount) {
        boolean mayHurry() {
            return batchCount <= MOST_HURRIED_BATCHES;
        }
    }

    private record Visit(long clock, long lastChange, Outcome outcome) {}

    private final Map<Long, Visit> visits = new HashMap<>();
    private long catalogTime;
    private long hurriedUntil;
    private Duration interval = INTERVAL;
    private Duration untilIdle = Duration.ZERO;
    private boolean includeIdle;

    /** How long after the last pass the next is due. */
    Duration interval() {
        return interval;
    }

    /** Begins a pass, and gives whether any collection may have a turn in it. */
    boolean begin(Frontiers frontiers) {
        untilIdle = untilIdle.minus(interval);
        // A change to the catalog may be a COMPACT.
        if (catalogTime != frontiers.catalogTime()) {
            catalogTime = frontiers.catalogTime();
            visits.clear();
            untilIdle = Duration.ZERO;
        }
        includeIdle = untilIdle.compareTo(Duration.ZERO) <= 0;
        untilIdle = includeIdle ? IDLE_INTERVAL : untilIdle;
        interval = frontiers.clock() < hurriedUntil ? HURRIED_INTERVAL : INTERVAL;
        return includeIdle || !frontiers.isQuiet();
    }

    Turn turn(long collectionId, CollectionFrontier frontier, long clock) {
        Visit last = last(collectionId);
        if (!frontier.started() || (last.outcome().finished() && last.lastChange() == frontier.lastChange())) {
            return Turn.NONE;
        }
        if (frontier.lastChange() <= clock - IDLE_MICROS) {
            return includeIdle ? Turn.IDLE : Turn.NONE;
        }
        // Another collection may have hurried this pass, as a busy subsource's mirror always does.
        if (interval.equals(HURRIED_INTERVAL) && !last.outcome().mayHurry() && clock - last.clock() < INTERVAL_MICROS) {
            return Turn.NONE;
        }
        return clock - last.clock() >= LONGEST_GATHERING_MICROS ? Turn.DUE : Turn.IF_GATHERED;
    }

    /** A collection's later batches are new since its last turn. */
    long seenThrough(long collectionId) {
        return last(collectionId).lastChange();
    }

    void taken(Turn turn, long collectionId, CollectionFrontier frontier, long clock, Outcome outcome) {
        visits.put(collectionId, new Visit(clock, frontier.lastChange(), outcome));
        if (turn == Turn.IF_GATHERED && outcome.mayHurry()) {
            hurriedUntil = clock + INTERVAL_MICROS;
            interval = HURRIED_INTERVAL;
        }
    }

    private Visit last(long collectionId) {
        return visits.getOrDefault(collectionId, new Visit(0, 0, new Outcome(false, 0)));
    }
}
