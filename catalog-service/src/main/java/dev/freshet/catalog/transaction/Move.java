package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import java.util.ArrayList;
import java.util.List;

/**
 * A source's change of address.
 *
 * @param tables what its subsources read, unless they are broken
 */
public record Move(String source, DescribeRequest from, DescribeRequest to, List<UpstreamTable> tables) {
    /** The moves that turn one catalog into another. */
    static List<Move> between(Catalog before, Catalog after) {
        List<Move> moves = new ArrayList<>();
        for (Source source : after.all(Source.class)) {
            before.find(Source.class, source.id())
                    .filter(old -> !old.url().equals(source.url()))
                    .ifPresent(old -> moves.add(new Move(
                            source.name(),
                            Sources.upstreamOf(before, old),
                            Sources.upstreamOf(after, source),
                            after.dependents(Subsource.class, source.id()).stream()
                                    .filter(subsource -> subsource.broken() == null)
                                    .map(subsource -> after.get(Mirror.class, subsource.mirrorId())
                                            .table())
                                    .distinct()
                                    .toList())));
        }
        return moves;
    }
}
