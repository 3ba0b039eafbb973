package dev.freshet.query.system;

import dev.freshet.model.catalog.Source;
import dev.freshet.store.source.SourceStatus;
import java.util.Map;

/** A source's status as users see it. */
public final class SourceHealth {
    private static final SourceStatus UNREPORTED = new SourceStatus(SourceStatus.State.STARTING, null, null, null);

    private SourceHealth() {}

    /** What was last reported, except that a source is paused as soon as the catalog says so. */
    public static SourceStatus of(Source source, Map<Long, SourceStatus> reported) {
        SourceStatus status = reported.getOrDefault(source.id(), UNREPORTED);
        return source.paused()
                ? new SourceStatus(SourceStatus.State.PAUSED, status.failure(), status.lag(), status.retainedLogBytes())
                : status;
    }
}
