package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.catalog.NameHistory;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.Comparator;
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
        Optional<FreshetException> lost = asOf == null ? Optional.empty() : lostHistory(query, frontiers, asOf);
        if (lost.isPresent()) {
            throw lost.get();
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

    /** The refusal of a time that one of the query's inputs does not reach back to. */
    static Optional<FreshetException> lostHistory(Prepared query, Frontiers frontiers, long time) {
        for (Lineage input : query.inputs()) {
            Relation relation = input.relation();
            CollectionFrontier frontier = frontiers.collections().get(relation.id());
            if (frontier == null) {
                return Optional.of(gone(
                        relation.name(),
                        time,
                        "what had that name then has been dropped, or replaced longer ago than its history is kept"));
            }
            if (frontier.started() && time < frontier.since()) {
                return Optional.of(before(relation.name(), time, frontier.since()));
            }
        }
        return Optional.empty();
    }

    /** Refuses a time before the latest since of the query's names, which is the first at which it can be read. */
    static void requireNames(Prepared query, NameHistory names, long time) {
        Optional<QualifiedName> latest = query.query().names().written().stream()
                .filter(name -> names.since(name) < Long.MAX_VALUE)
                .max(Comparator.comparingLong(names::since));
        if (latest.isPresent() && time < names.since(latest.get())) {
            throw before(latest.get(), time, names.since(latest.get()));
        }
    }

    private static FreshetException before(QualifiedName name, long time, long since) {
        return gone(name, time, "its since is " + since)
                .withHint("Read at that time or later. A longer retain, or a hold, keeps more history from now on.");
    }

    private static FreshetException gone(QualifiedName name, long time, String reason) {
        return new FreshetException(
                ErrorCode.COMPACTED, "\"" + name + "\" cannot be read at time " + time + ": " + reason);
    }
}
