package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Stops storing the columns that no subsource reads any more. A mirror never changes shape, so its subsources move to a
 * narrower successor, and the old one feeds them until that has started.
 */
public final class Narrowing {
    private Narrowing() {}

    /** The catalog of {@code frontiers}, with a successor for each mirror that is too wide and otherwise at rest. */
    public static Catalog apply(Catalog catalog, Frontiers frontiers) {
        Map<Long, List<Subsource>> readers = new TreeMap<>();
        Set<Long> busySources = new HashSet<>();
        for (Catalog.Entry entry : catalog.entries()) {
            if (entry.object() instanceof Subsource subsource) {
                if (entry.isLive()) {
                    readers.computeIfAbsent(subsource.mirrorId(), id -> new ArrayList<>())
                            .add(subsource);
                } else if (entry.phase() instanceof Phase.Staged) {
                    // Its transaction may be about to read the column again.
                    busySources.add(subsource.sourceId());
                }
            }
        }
        Map<Long, Catalog.Entry> entries = new HashMap<>();
        catalog.entries().forEach(entry -> entries.put(entry.id(), entry));
        long nextId = catalog.nextId();
        for (List<Subsource> peers : readers.values()) {
            Mirror mirror = catalog.get(Mirror.class, peers.get(0).mirrorId());
            UpstreamTable needed = Mirrors.narrowed(
                    mirror.table(),
                    peers.stream()
                            .flatMap(peer -> peer.upstreamColumns().stream())
                            .collect(Collectors.toSet()));
            if (needed.columns().size() < mirror.table().columns().size()
                    && !busySources.contains(mirror.sourceId())
                    && !catalog.get(Source.class, mirror.sourceId()).paused()
                    && isAtRest(mirror, peers, frontiers)) {
                long id = nextId++;
                entries.put(
                        id, new Catalog.Entry(new Mirror(id, mirror.sourceId(), needed), catalog.time(), Phase.LIVE));
                peers.forEach(peer -> entries.put(
                        peer.id(),
                        new Catalog.Entry(
                                peer.movedTo(id, peer.upstreamColumns()), catalog.changedAt(peer.id()), Phase.LIVE)));
            }
        }
        return nextId == catalog.nextId() ? catalog : new Catalog(catalog.time(), nextId, entries.values());
    }

    /** A repair makes a narrow successor anyway, and a subsource that is still filling should not start again. */
    private static boolean isAtRest(Mirror mirror, List<Subsource> peers, Frontiers frontiers) {
        CollectionFrontier marks = frontiers.collection(mirror.id()).orElseThrow();
        return marks.started()
                && !marks.stale()
                && marks.driftedAt() == 0
                && peers.stream()
                        .allMatch(peer -> peer.broken() == null
                                && frontiers.collection(peer.id()).orElseThrow().started());
    }
}
