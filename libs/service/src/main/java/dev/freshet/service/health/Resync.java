package dev.freshet.service.health;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Optional;

/** Why a subsource waits for its table to be copied again. Its whole source waits with it. */
public record Resync(FreshetException reason) {
    static Optional<Resync> of(Subsource subsource, Frontiers frontiers) {
        long fedBy = frontiers
                .collection(subsource.id())
                .map(CollectionFrontier::fedBy)
                .orElse(0L);
        if (fedBy == 0) {
            return Optional.empty();
        }
        CollectionFrontier mirror = frontiers.collections().get(fedBy);
        if (mirror == null) {
            // The catalog may drop a mirror just as a subsource starts from it.
            return Optional.of(new Resync(
                    new FreshetException(ErrorCode.UPSTREAM_CHANGED, "the copy of an upstream table was replaced")));
        }
        return Optional.ofNullable(mirror.failure()).map(stale -> new Resync(stale.error()));
    }

    public static List<Resync> of(Source source, Catalog catalog, Frontiers frontiers) {
        return catalog.subsourcesOf(source.id()).stream()
                .flatMap(subsource -> of(subsource, frontiers).stream())
                .toList();
    }
}
