package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.export.Generation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Chooses the mirror from which a subsource is computed. The subsources of a table share one. A stored mirror never
 * changes shape, so when it lacks a column they all move to a wider successor.
 */
final class Mirrors {
    private Mirrors() {}

    /** A mirror that has a table's key and some of its columns, as they are today. */
    static Mirror holding(Draft draft, Source source, UpstreamTable table, Collection<UpstreamColumn> read) {
        return holding(draft, source, table, read, mirror -> true);
    }

    /** Likewise, leaving alone the mirrors that are not {@code sound}, and their subsources. */
    static Mirror holding(
            Draft draft, Source source, UpstreamTable table, Collection<UpstreamColumn> read, Predicate<Mirror> sound) {
        Set<String> present = idsOf(table.readable().stream()
                .filter(column -> table.findGenerated(column.id())
                        .flatMap(Generation::obstacle)
                        .isEmpty())
                .toList());
        Set<String> needed = new HashSet<>(idsOf(read));
        List<Subsource> peers = new ArrayList<>();
        long id = draft.nextId();
        for (Subsource peer : draft.catalog().subsourcesOf(source.id())) {
            Mirror mirror = draft.catalog().get(Mirror.class, peer.mirrorId());
            if (peer.broken() != null || !mirror.table().isSameTableAs(table) || !sound.test(mirror)) {
                continue;
            }
            Set<String> mirrored = idsOf(mirror.table().readable());
            if (mirror.table().equals(narrowed(table, mirrored))) {
                if (mirrored.containsAll(idsOf(read))) {
                    return mirror;
                }
                id = draft.made(mirror) ? mirror.id() : id;
            }
            // One that reads a column which has just gone, or can no longer be computed, is left for its repair.
            if (present.containsAll(peer.upstreamColumns())) {
                peers.add(peer);
                needed.addAll(peer.upstreamColumns());
            }
        }
        Mirror wider = new Mirror(id, source.id(), narrowed(table, needed));
        draft.redefine(wider);
        peers.forEach(peer -> draft.redefine(peer.movedTo(wider.id(), peer.upstreamColumns())));
        return wider;
    }

    static UpstreamTable narrowed(UpstreamTable table, Set<String> ids) {
        return table.narrowedTo(table.readable().stream()
                .filter(column -> ids.contains(column.id()))
                .toList());
    }

    private static Set<String> idsOf(Collection<UpstreamColumn> columns) {
        return columns.stream().map(UpstreamColumn::id).collect(Collectors.toSet());
    }
}
