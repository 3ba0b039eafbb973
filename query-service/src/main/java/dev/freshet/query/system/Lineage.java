package dev.freshet.query.system;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A relation with all those that it is computed from, whose troubles are its own. */
public record Lineage(Relation relation, List<Relation> behind) {
    public static Lineage of(Catalog catalog, Relation relation) {
        return new Lineage(relation, catalog.behind(Relation.class, relation));
    }

    /** Why the relation cannot be read at {@code time}, if it or one behind it has failed by then. */
    public Optional<FreshetException> failure(Frontiers frontiers, long time) {
        for (Relation member : behind) {
            CollectionFrontier frontier = frontiers
                    .collections()
                    .get(member instanceof Subsource subsource ? subsource.mirrorId() : member.id());
            CollectionFrontier.Failure failure = frontier == null ? null : frontier.failure();
            if (failure != null && failure.time() <= time) {
                return Optional.of(explain(member, failure.error()));
            }
        }
        return Optional.empty();
    }

    /** The copies from upstream that the relation still waits for, of all snapshots by mirror id. */
    public List<Snapshot> snapshots(Map<Long, Snapshot> all) {
        return behind.stream()
                .filter(Subsource.class::isInstance)
                .map(member -> all.get(((Subsource) member).mirrorId()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private FreshetException explain(Relation failed, FreshetException cause) {
        String through = failed.id() == relation.id() ? "" : ", because it reads \"" + failed.name() + "\"";
        FreshetException explained = new FreshetException(
                cause.code(), "\"" + relation.name() + "\" cannot be read" + through + ": " + cause.detail());
        return cause.hint() == null ? explained : explained.withHint(cause.hint());
    }
}
