package dev.freshet.store.source;

import dev.freshet.columns.error.FreshetException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a source is doing, as ingest and transform last reported.
 *
 * @param state failing if either stage is, otherwise ingest's
 * @param failure why it is failing; ingest's reason comes first
 * @param lag how long ago upstream committed the last transaction or heartbeat that transform has applied
 * @param retainedLogBytes how much of its own log the upstream keeps for this source
 */
public record SourceStatus(
        State state,
        @Nullable FreshetException failure,
        @Nullable Duration lag,
        @Nullable Long retainedLogBytes) {
    /** The latest failure or cause of a resync, which may be long over. */
    public record LastError(String detail, Instant time) {}

    /** Who reports. */
    public enum Stage {
        INGEST,
        TRANSFORM
    }

    /** What a stage is doing. The names are stored and shown, in lower case. */
    public enum State {
        STARTING,
        SNAPSHOTTING,
        RUNNING,
        PAUSED,
        /** Held at its last good time while tables are copied again. It follows from the marks, and is never reported. */
        RESYNCING,
        /** Stopped by a failure, and trying again. */
        FAILING;

        public String wireName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
