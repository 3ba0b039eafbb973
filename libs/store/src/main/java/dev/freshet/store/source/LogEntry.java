package dev.freshet.store.source;

import dev.freshet.columns.vector.Batch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a change log.
 *
 * @param sequence counts from 1 without gaps
 * @param operations by mirror id, in the form of {@link Operations}
 * @param boundary null if the entry ends inside a transaction
 */
public record LogEntry(
        long sequence,
        Map<Long, Batch> operations,
        @Nullable Boundary boundary) {
    public LogEntry {
        operations = Map.copyOf(operations);
    }
}
