package dev.freshet.store.catalog;

import dev.freshet.columns.error.FreshetException;
import java.util.Map;

/**
 * What a catalog commit does besides changing objects.
 *
 * @param resyncs why the mirrors that some sources had before are stale, by source
 * @param held the times at which new holds need collections to be readable; the commit conflicts if one no longer is
 * @param compacted the new since of live relations, for all their generations; the commit conflicts if a reader refuses.
 *     No named hold, and no view on them, may need an earlier time.
 */
public record Effects(Map<Long, FreshetException> resyncs, Map<Long, Long> held, Map<Long, Long> compacted) {
    public static final Effects NONE = new Effects(Map.of(), Map.of(), Map.of());
}
