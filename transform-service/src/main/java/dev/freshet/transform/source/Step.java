package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.timeline.Cursor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One commit, as it is gathered: what changes up to the log entry at {@code sequence}, and what starts there. */
record Step(long sequence, Map<Long, Delta> deltas, Set<Long> starting) {
    Step(long sequence) {
        this(sequence, new HashMap<>(), new HashSet<>());
    }

    void change(long collectionId, Delta delta) {
        deltas.put(collectionId, delta);
    }

    void start(long collectionId, Delta contents) {
        change(collectionId, contents);
        starting.add(collectionId);
    }

    SourceCommit after(long sourceId, Cursor expected) {
        return new SourceCommit(sourceId, expected, sequence, deltas, starting);
    }
}
