package dev.freshet.query.system;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import dev.freshet.sql.render.Quoting;
import dev.freshet.store.hold.HoldListing;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** {@code freshet.holds}: the named holds, and for each process the oldest reader of each kind on each relation. */
record HoldsRelation(HoldListing holds) implements SystemRelation {
    @Override
    public String name() {
        return "holds";
    }

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("name", Type.TEXT),
                new Field("kind", Type.TEXT),
                new Field("relations", Type.TEXT),
                new Field("time", Type.BIGINT),
                new Field("age", Type.INTERVAL),
                new Field("bytes", Type.BIGINT));
    }

    @Override
    public Flux<List<@Nullable Object>> rows(Catalog catalog, Frontiers frontiers) {
        Flux<List<@Nullable Object>> named = Flux.fromIterable(catalog.all(Hold.class))
                .concatMap(hold -> holds.bytesKept(hold)
                        .map(bytes -> SystemRelation.row(
                                hold.name(),
                                "named",
                                hold.names(catalog).stream().map(Quoting::name).collect(Collectors.joining(", ")),
                                hold.time(),
                                age(hold.time(), frontiers),
                                bytes)));
        return named.concatWith(holds.readers()
                .flatMapIterable(readers -> readers)
                .map(held -> SystemRelation.row(
                        null,
                        held.reader(),
                        catalog.nameOf(held.relationId()).map(Quoting::name).orElse(null),
                        held.time(),
                        age(held.time(), frontiers),
                        held.bytes())));
    }

    private static String age(long time, Frontiers frontiers) {
        return Math.max(0, frontiers.clock() - time) + " microseconds";
    }
}
