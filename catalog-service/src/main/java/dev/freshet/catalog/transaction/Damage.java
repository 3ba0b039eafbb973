package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * What ails one source, as a catalog and its frontiers show it. Staged objects are left to the request that staged them, and retired ones have ended.
 *
 * @param stranded the subsources that are not broken, and whose mirror is stale
 * @param drifted the mirrors whose rows are right and whose names are not
 */
public record Damage(
        Catalog catalog,
        Frontiers frontiers,
        Source source,
        List<Subsource> stranded,
        List<Subsource> broken,
        List<Mirror> drifted) {
    /** The damage to each source that has any. One that is paused is not looked at, since that takes its upstream. */
    public static List<Damage> in(Catalog catalog, Frontiers frontiers) {
        Map<Long, Damage> found = new TreeMap<>();
        LongFunction<Damage> to = sourceId -> found.computeIfAbsent(
                sourceId,
                id -> new Damage(
                        catalog,
                        frontiers,
                        catalog.get(Source.class, id),
                        new ArrayList<>(),
                        new ArrayList<>(),
                        new ArrayList<>()));
        for (Catalog.Entry entry : catalog.entries()) {
            if (entry.object() instanceof Subsource subsource && entry.isLive()) {
                if (subsource.broken() != null) {
                    to.apply(subsource.sourceId()).broken.add(subsource);
                } else if (frontiers
                        .collection(subsource.mirrorId())
                        .orElseThrow()
                        .stale()) {
                    to.apply(subsource.sourceId()).stranded.add(subsource);
                }
            } else if (entry.object() instanceof Mirror mirror && entry.isLive()) {
                CollectionFrontier frontier = frontiers.collection(mirror.id()).orElseThrow();
                if (frontier.driftedAt() > 0 && !frontier.stale()) {
                    to.apply(mirror.sourceId()).drifted.add(mirror);
                }
            }
        }
        return found.values().stream().filter(damage -> !damage.source.paused()).toList();
    }

    /** Whether the source is held until it is repaired. A broken subsource holds nothing up. */
    public boolean isUrgent() {
        return !stranded.isEmpty() || !drifted.isEmpty();
    }

    /** Whether a successor has gone stale before it could start, so that the next may well do the same. */
    public boolean isRelapse() {
        return stranded.stream()
                .anyMatch(subsource -> !frontier(subsource.mirrorId()).started());
    }

    /** How long ago upstream last lost something that a broken subsource reads. */
    public Duration sinceLastLoss() {
        long last = broken.stream()
                .map(subsource -> frontier(subsource.mirrorId()).failure())
                .mapToLong(failure -> failure == null ? 0 : failure.time())
                .max()
                .orElse(0);
        return Duration.of(frontiers.clock() - last, ChronoUnit.MICROS);
    }

    /** What a repair must know of the upstream. */
    public RelocateRequest question() {
        return new RelocateRequest(
                Sources.upstreamOf(catalog, source),
                Stream.concat(Stream.concat(stranded.stream(), broken.stream()).map(this::mirrorOf), drifted.stream())
                        .map(Mirror::table)
                        .distinct()
                        .toList());
    }

    Mirror mirrorOf(Subsource subsource) {
        return catalog.get(Mirror.class, subsource.mirrorId());
    }

    public CollectionFrontier frontier(long id) {
        return frontiers.collection(id).orElseThrow();
    }
}
