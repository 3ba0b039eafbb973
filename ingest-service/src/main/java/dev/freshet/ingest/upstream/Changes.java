package dev.freshet.ingest.upstream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.store.source.Boundary;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a change stream.
 *
 * @param operations by mirror id, in the change log's form
 * @param boundary null if the stretch ends inside a transaction
 */
public record Changes(Map<Long, Batch> operations, @Nullable Boundary boundary) {}
