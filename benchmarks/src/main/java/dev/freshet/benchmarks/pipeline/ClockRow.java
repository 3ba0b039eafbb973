package dev.freshet.benchmarks.pipeline;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How many commits the store's one clock row lets through. They carry no rows, so that nothing else limits them. */
public final class ClockRow implements Benchmark {
    private static final int SOURCES = 8;
    private static final int COMMITS = 4_000;

    @Override
    public String name() {
        return "clock";
    }

    @Override
    public void run(Report report) {
        try (TestPostgres server = Shop.startServer();
                Store store = Store.open(server.newDatabase().url())) {
            createSources(store);
            Lease lease = requireNonNull(
                    store.leases().acquire("clock", Duration.ofHours(1)).block());
            commit(store, lease, SOURCES);
            Samples alone = new Samples();
            Samples together = new Samples();
            for (int round = 0; round < 3; round++) {
                alone.add(Samples.seconds(() -> commit(store, lease, 1)));
                together.add(Samples.seconds(() -> commit(store, lease, SOURCES)));
            }
            report.atLeast(
                    "Commits of " + SOURCES + " sources together, against one",
                    "%,.0f commits/s against %,.0f".formatted(COMMITS / together.median(), COMMITS / alone.median()),
                    alone.median() / together.median(),
                    0.8);
        }
    }

    private static void createSources(Store store) {
        Catalog base = requireNonNull(store.catalog().current().block());
        Catalog draft = base;
        for (long id = 1; id <= SOURCES; id++) {
            draft = draft.with(
                    new Source(id, "source" + id, SourceKind.POSTGRES, "postgresql://unused/db" + id, null, true));
        }
        store.catalog()
                .commit(base, draft, List.of("CREATE SOURCE"), "benchmark")
                .block();
    }

    private static void commit(Store store, Lease lease, int sources) {
        List<Long> times = Flux.range(1, sources)
                .flatMap(source -> store.timeline().fresh().flatMapMany(frontiers -> {
                    AtomicReference<Cursor> cursor = new AtomicReference<>(
                            frontiers.source(source).orElseThrow().applied());
                    return Mono.defer(() -> next(store, lease, source, requireNonNull(cursor.get())))
                            .doOnNext(cursor::set)
                            .repeat(COMMITS / sources - 1);
                }))
                .map(Cursor::time)
                .collectList()
                .block();
        assertThat(times).hasSize(COMMITS).doesNotHaveDuplicates();
    }

    private static Mono<Cursor> next(Store store, Lease lease, long source, Cursor cursor) {
        return store.collections()
                .commitSource(lease, new SourceCommit(source, cursor, cursor.sequence(), Map.of(), Set.<Long>of()));
    }
}
