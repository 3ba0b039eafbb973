package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.store.database.Handoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The deltas that this process has just committed, for the one reader in it that follows each collection. A collection's
 * are kept only for a while after it has started or that reader has asked for some.
 */
public final class RecentCommits {
    private static final Duration LIFETIME = Duration.ofSeconds(3);
    private static final int MOST_COMMITS = 64;

    /** All of a collection's changes in {@code (after, through]}. */
    private record Commit(long after, long through, List<TimedDelta> deltas) {}

    private final Handoff<Long, List<Commit>> commits = new Handoff<>(
            LIFETIME,
            kept -> kept.stream()
                    .flatMap(commit -> commit.deltas().stream())
                    .mapToLong(timed -> retainedBytes(timed.delta()))
                    .sum());

    RecentCommits() {}

    /**
     * The deltas in {@code (after, through]}, if they are all here. Later ones stay for the next call.
     *
     * @param after 0 for deltas whose sum is the contents
     * @param lastChange the time of the collection's last change up to {@code through}
     */
    public Optional<List<TimedDelta>> take(
            long collectionId, RowOrder order, long after, long lastChange, long through) {
        List<Commit> kept;
        synchronized (commits) {
            kept = Optional.ofNullable(commits.take(collectionId)).orElse(List.of());
            commits.offer(
                    collectionId,
                    kept.stream().filter(commit -> commit.through() > through).toList());
        }
        List<TimedDelta> found = new ArrayList<>();
        long reached = after;
        for (Commit commit : kept) {
            if (commit.after() <= reached && commit.through() > reached) {
                for (TimedDelta timed : commit.deltas()) {
                    if (timed.time() > reached && timed.time() <= through) {
                        found.add(timed);
                    }
                }
                reached = commit.through();
            }
        }
        // The writer's types are older or newer than the reader's while an enum grows.
        boolean whole = reached >= lastChange
                && found.stream().allMatch(timed -> timed.delta().rows().order().equals(order));
        return whole ? Optional.of(found) : Optional.empty();
    }

    /** Notes the first contents of a collection, as the sum of some deltas. */
    void started(long collectionId, long time, List<Delta> parts) {
        commits.offer(collectionId, List.of(commit(0, time, parts.stream().map(part -> new TimedDelta(time, part)))));
    }

    /** Notes all of a collection's changes in {@code (after, through]}. */
    void changed(long collectionId, long after, long through, List<TimedDelta> deltas) {
        commits.amend(
                collectionId,
                kept -> kept.size() == MOST_COMMITS
                        ? kept
                        : Stream.concat(kept.stream(), Stream.of(commit(after, through, deltas.stream())))
                                .toList());
    }

    static long retainedBytes(Delta delta) {
        return delta.rows().retainedBytes() + delta.errors().retainedBytes();
    }

    private static Commit commit(long after, long through, Stream<TimedDelta> deltas) {
        return new Commit(
                after, through, deltas.filter(timed -> !timed.delta().isEmpty()).toList());
    }
}
