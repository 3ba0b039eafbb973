package dev.freshet.service.health;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A relation with all those that it is computed from, whose troubles are its own. */
public record Lineage(Relation relation, List<Relation> behind) {
    public static Lineage of(Catalog catalog, Relation relation) {
        return new Lineage(relation, catalog.behind(Relation.class, relation));
    }

    /**
     * Why the relation cannot be read at {@code time}, if it or a view behind it has stopped by then. A broken subsource
     * needs no mention here: its collection holds the error, as do those of the views on it.
     */
    public Optional<FreshetException> failure(Frontiers frontiers, long time) {
        for (Relation member : behind) {
            CollectionFrontier frontier = frontiers.collections().get(member.id());
            CollectionFrontier.Failure failure = frontier == null ? null : frontier.failure();
            if (failure != null && failure.time() <= time) {
                return Optional.of(explain(member, failure.error()));
            }
        }
        return Optional.empty();
    }

    /** Whether a subsource behind it shows as broken, but has a table again and is being refilled. */
    public boolean isHealing(Frontiers frontiers) {
        for (Relation member : behind) {
            if (member instanceof Subsource subsource && isUnfed(subsource, frontiers)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a read of it would wait for its first rows, or for a refill. */
    public boolean isLoading(Frontiers frontiers) {
        return frontiers
                        .collection(relation.id())
                        .filter(CollectionFrontier::started)
                        .isEmpty()
                || isHealing(frontiers);
    }

    /** What makes its status {@link RelationStatus#FAILED}, if anything does. */
    public Mono<FreshetException> outage(CollectionStore collections, Frontiers frontiers) {
        return Mono.justOrEmpty(presentFailure(frontiers)).switchIfEmpty(pluginOutage(collections, frontiers));
    }

    /** Why a plugin behind it cannot run, if one cannot. It looks like healing, but no waiting would mend it. */
    public Mono<FreshetException> pluginOutage(CollectionStore collections, Frontiers frontiers) {
        return Flux.fromStream(() ->
                        subsources().filter(subsource -> subsource.plugin() != null && isUnfed(subsource, frontiers)))
                .concatMap(subsource -> collections
                        .errors(
                                subsource,
                                frontiers
                                                .collection(subsource.id())
                                                .orElseThrow()
                                                .upper()
                                        - 1)
                        .onErrorComplete(FreshetException.class)
                        .flatMapIterable(Run::batches)
                        .concatMap(errors -> Flux.range(0, errors.size()).map(row -> RowError.read(errors, row)))
                        .filter(error -> error.code() == ErrorCode.PLUGIN_UNAVAILABLE)
                        .map(error -> explain(subsource, error.toException())))
                .next();
    }

    /** The id of the source of each broken subsource behind it. */
    public Stream<Long> brokenSources() {
        return subsources().filter(subsource -> subsource.broken() != null).map(Subsource::sourceId);
    }

    /** The progress of the copies from upstream that the relation waits for, given all snapshots by mirror id. */
    public Optional<Copied> copied(Map<Long, Snapshot> all) {
        return Copied.of(subsources().map(Subsource::mirrorId), all);
    }

    /** Why it cannot be read now: upstream has lost something that it reads, or a view has stopped. */
    public Optional<FreshetException> presentFailure(Frontiers frontiers) {
        return breakage().or(() -> failure(frontiers, Long.MAX_VALUE));
    }

    private Optional<FreshetException> breakage() {
        return subsources()
                .flatMap(subsource -> Stream.ofNullable(subsource.broken())
                        .map(loss -> explain(subsource, new FreshetException(ErrorCode.UPSTREAM_CHANGED, loss))))
                .findFirst();
    }

    public Optional<Resync> resync(Frontiers frontiers) {
        return subsources()
                .flatMap(subsource -> Resync.of(subsource, frontiers).stream())
                .findFirst();
    }

    public boolean isResyncing(long sourceId, Frontiers frontiers) {
        return subsources()
                .anyMatch(subsource -> subsource.sourceId() == sourceId
                        && Resync.of(subsource, frontiers).isPresent());
    }

    private static boolean isUnfed(Subsource subsource, Frontiers frontiers) {
        CollectionFrontier stored = frontiers.collections().get(subsource.id());
        return subsource.broken() == null && stored != null && stored.started() && stored.fedBy() == 0;
    }

    private Stream<Subsource> subsources() {
        return behind.stream().filter(Subsource.class::isInstance).map(Subsource.class::cast);
    }

    private FreshetException explain(Relation failed, FreshetException cause) {
        String through = failed.id() == relation.id() ? "" : ", because it reads \"" + failed.name() + "\"";
        FreshetException explained = new FreshetException(
                cause.code(), "\"" + relation.name() + "\" cannot be read" + through + ": " + cause.detail());
        return cause.hint() == null ? explained : explained.withHint(cause.hint());
    }
}
