package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Relation;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The time at which a query can be read, given the frontiers, or what must happen first. */
sealed interface Timing {
    record Ready(long time) implements Timing {}

    record Loading(Lineage input) implements Timing {}

    /** A relation, or the clock, is complete only up to {@code reached}. */
    record Behind(String what, long reached, long needed) implements Timing {}

    /**
     * Chooses {@code asOf}, or else the newest time at which all inputs are complete. That is never before an input's
     * since, the last change to a name that the query uses, or {@code minTime}.
     *
     * @throws FreshetException if no waiting would help
     */
    static Timing choose(Prepared query, Frontiers frontiers, @Nullable Long asOf, long minTime) {
        long needed = Math.max(minTime, query.namesChangedAt());
        long complete = frontiers.clock();
        Relation slowest = null;
        Lineage loading = null;
        if (asOf != null) {
            requireHistory(query, frontiers, asOf);
        }
        for (Lineage input : query.inputs()) {
            Optional<FreshetException> failure = input.failure(frontiers, asOf == null ? Long.MAX_VALUE : asOf);
            if (failure.isPresent()) {
                throw failure.get();
            }
            CollectionFrontier frontier =
                    frontiers.collection(input.relation().id()).orElseThrow();
            if (!frontier.started() || (asOf == null && input.isHealing(frontiers))) {
                loading = input;
            } else if (frontier.upper() - 1 < complete) {
                complete = frontier.upper() - 1;
                slowest = input.relation();
            }
            needed = Math.max(needed, frontier.since());
        }
        if (loading != null) {
            return new Loading(loading);
        }
        long time = asOf == null ? Math.max(needed, complete) : asOf;
        return time <= complete
                ? new Ready(time)
                : new Behind(slowest == null ? "the clock" : "\"" + slowest.name() + "\"", complete, time);
    }

    /** Refuses a time that one of the query's inputs does not reach back to. */
    static void requireHistory(Prepared query, Frontiers frontiers, long time) {
        for (Lineage input : query.inputs()) {
            CollectionFrontier frontier =
                    frontiers.collections().get(input.relation().id());
            if (frontier == null) {
                throw gone(
                        input,
                        time,
                        "what had that name then has been dropped, or replaced longer ago than its history is kept");
            }
            if (frontier.started() && time < frontier.since()) {
                throw gone(input, time, "its since is " + frontier.since())
                        .withHint(
                                "Read at that time or later. The setting freshet.retain says how much history is kept.");
            }
        }
    }

    private static FreshetException gone(Lineage input, long time, String reason) {
        return new FreshetException(
                ErrorCode.COMPACTED,
                "\"" + input.relation().name() + "\" cannot be read at time " + time + ": " + reason);
    }
}
