package dev.freshet.service.health;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.command.Durations;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's status as users see it. */
public final class SourceHealth {
    private static final SourceStatus UNREPORTED = new SourceStatus(SourceStatus.State.STARTING, null, null, null);

    private SourceHealth() {}

    /** What was last reported, unless the catalog says that the source is paused, or its marks that it is resyncing. */
    public static SourceStatus of(
            Source source, Map<Long, SourceStatus> reported, Catalog catalog, Frontiers frontiers) {
        SourceStatus status = reported.getOrDefault(source.id(), UNREPORTED);
        if (source.paused()) {
            return with(status, SourceStatus.State.PAUSED, status.failure());
        }
        if (status.state() == SourceStatus.State.FAILING) {
            return status;
        }
        List<Resync> resyncs = Resync.of(source, catalog, frontiers);
        return resyncs.isEmpty()
                ? status
                : with(status, SourceStatus.State.RESYNCING, resyncs.get(0).reason());
    }

    /** Whether a source is further behind than a limit. One whose lag is not known yet is. */
    public static boolean isStale(SourceStatus status, Duration limit) {
        Duration lag = status.lag();
        return lag == null || lag.compareTo(limit) > 0;
    }

    public static String describe(Source source, SourceStatus status) {
        FreshetException failure = status.failure();
        return "source \"" + source.name() + "\" " + stateAndLag(status)
                + (failure == null ? "" : ": " + failure.detail());
    }

    /** For a reader who may know neither the source nor the tables and hosts that its failure names. */
    public static String describeUnnamed(SourceStatus status) {
        return "a source " + stateAndLag(status);
    }

    private static String stateAndLag(SourceStatus status) {
        Duration lag = status.lag();
        return "is " + status.state().wireName() + " and "
                + (lag == null ? "its lag is not known yet" : Durations.seconds(lag) + " behind");
    }

    private static SourceStatus with(SourceStatus status, SourceStatus.State state, @Nullable FreshetException cause) {
        return new SourceStatus(state, cause, status.lag(), status.retainedLogBytes());
    }
}
