package dev.freshet.benchmarks.serving;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.time.Duration;

/** The CPU that a server with 20 views uses while nothing happens, with the processes of its store. */
public final class Idle implements Benchmark {
    private static final int VIEWS = 20;
    private static final Duration PERIOD = Duration.ofSeconds(15);

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop shop = Shop.create(upstream, "shop", 100_000);
            shop.follow(freshet);
            for (int view = 1; view < VIEWS; view++) {
                freshet.sql(
                        "CREATE MATERIALIZED VIEW v%1$d AS SELECT id %% %1$d AS part, sum(total) FROM shop.orders GROUP BY 1"
                                .formatted(view));
                freshet.fresh("TABLE v" + view);
            }
            // Until then the loads are being compacted, and the compiler is at work.
            Samples.rest(PERIOD.multipliedBy(7));
            Samples own = new Samples();
            Samples store = new Samples();
            Samples all = new Samples();
            for (int round = 0; round < 3; round++) {
                double ownBefore = freshet.cpuSeconds("all");
                double storeBefore = freshet.storeCpuSeconds();
                Samples.rest(PERIOD);
                double used = freshet.cpuSeconds("all") - ownBefore;
                own.add(used / PERIOD.toSeconds());
                double storeUsed = freshet.storeCpuSeconds() - storeBefore;
                store.add(storeUsed / PERIOD.toSeconds());
                all.add((used + storeUsed) / PERIOD.toSeconds());
            }
            shop.checkView(freshet);
            report.atMost(
                    "An idle server with 20 views, against a core",
                    "%.1f%%: Freshet %.1f%%, its embedded PostgreSQL %.1f%%"
                            .formatted(100 * all.median(), 100 * own.median(), 100 * store.median()),
                    all.median(),
                    0.03);
        }
    }
}
