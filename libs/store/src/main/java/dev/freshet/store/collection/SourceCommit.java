package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;
import dev.freshet.store.timeline.Cursor;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What transform makes visible at one time. Collections that have been dropped meanwhile are left out of it.
 *
 * @param expected the cursor that the deltas were computed from
 * @param sequence the last log entry that they include, which ends on a transaction boundary; it may be the expected one
 * @param deltas for the source's mirrors and subsources, each in its collection's order; empty ones cost nothing
 * @param starting the collections that become readable now, by id, holding what was written ahead plus their deltas. A
 *     mirror among them must have a finished snapshot whose position the entry at {@code sequence} has reached, and
 *     whose {@code afterSequence} it has passed; the commit deletes that snapshot.
 * @param feeds by subsource, the mirror that feeds it from now on, or 0 for none
 */
public record SourceCommit(
        long sourceId,
        Cursor expected,
        long sequence,
        Map<Long, Delta> deltas,
        Map<Long, WrittenAhead> starting,
        Map<Long, Long> feeds) {
    /** A commit that changes no feed, and for which nothing was written ahead. */
    public SourceCommit(long sourceId, Cursor expected, long sequence, Map<Long, Delta> deltas, Set<Long> starting) {
        this(
                sourceId,
                expected,
                sequence,
                deltas,
                starting.stream().collect(Collectors.toMap(id -> id, id -> WrittenAhead.NOTHING)),
                Map.of());
    }

    public SourceCommit {
        feeds = Map.copyOf(feeds);
        deltas = Map.copyOf(deltas);
        starting = Map.copyOf(starting);
        if (sequence < expected.sequence()) {
            throw new IllegalArgumentException("the cursor cannot go back to " + sequence + " from " + expected);
        }
    }
}
