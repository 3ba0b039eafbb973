package dev.freshet.catalog.run;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.api.CatalogApi.Twin;
import dev.freshet.store.catalog.CatalogStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** Second copies of subsources, for {@code VERIFY}. Each has a mirror of its own, and both stay staged. */
final class Twins {
    private static final String WHO = "verify";

    private final CatalogStore store;

    Twins(CatalogStore store) {
        this.store = store;
    }

    /** Empty if the subsource is gone. Upkeep removes the twin after {@code lifetime}. */
    Mono<Twin> stage(long subsourceId, Duration lifetime) {
        Phase staged = new Phase.Staged(TimeUnit.MICROSECONDS.convert(lifetime));
        return store.current()
                .flatMap(base -> Mono.justOrEmpty(base.live().find(Subsource.class, subsourceId))
                        .flatMap(original -> {
                            Mirror mirror = new Mirror(
                                    base.nextId(),
                                    original.sourceId(),
                                    base.get(Mirror.class, original.mirrorId()).table());
                            Subsource twin = original.twin(mirror.id() + 1, mirror.id());
                            List<Catalog.Entry> entries = new ArrayList<>(base.entries());
                            entries.add(new Catalog.Entry(mirror, base.time(), staged));
                            entries.add(new Catalog.Entry(twin, base.time(), staged));
                            return store.commit(base, new Catalog(base.time(), twin.id() + 1, entries), List.of(), WHO)
                                    .map(committed -> new Twin(twin.id(), mirror.id(), committed.time()));
                        }));
    }

    Mono<Void> remove(Twin twin) {
        Set<Long> ids = Set.of(twin.id(), twin.mirrorId());
        return store.current().flatMap(base -> {
            Catalog rest = base.retain(entry -> !(entry.phase() instanceof Phase.Staged && ids.contains(entry.id())));
            return rest.entries().size() == base.entries().size()
                    ? Mono.empty()
                    : store.commit(base, rest, List.of(), WHO).then();
        });
    }
}
