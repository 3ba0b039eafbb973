package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.collection.WrittenAhead;
import dev.freshet.store.timeline.Cursor;
import java.util.Map;
import java.util.OptionalLong;
import reactor.core.publisher.Sinks;

/**
 * One commit: what changes up to the log entry at {@code sequence}, as {@link SourceCommit} describes it.
 *
 * @param upstreamTime of the first log entry with operations that it includes
 * @param stored is completed once it has been committed
 */
record Step(
        long sequence,
        Map<Long, Delta> deltas,
        Map<Long, WrittenAhead> starting,
        Map<Long, Long> feeds,
        OptionalLong upstreamTime,
        Sinks.Empty<Void> stored) {
    SourceCommit after(long sourceId, Cursor expected) {
        return new SourceCommit(sourceId, expected, sequence, deltas, starting, feeds);
    }
}
