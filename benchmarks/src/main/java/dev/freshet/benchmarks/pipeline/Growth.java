package dev.freshet.benchmarks.pipeline;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What a server with more in it costs: the heap for ten times the rows, and a change beside 99 views that it does not reach. */
public final class Growth implements Benchmark {
    private static final int CHANGES = 120;

    @Override
    public String name() {
        return "growth";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server few = new Server();
                Server many = new Server()) {
            Shop small = Shop.create(upstream, "small", 200_000);
            small.follow(few);
            small.follow(many);
            compareViews(report, small, few, many);

            long before = restingHeap(few);
            Shop.create(upstream, "large", 2_000_000).follow(few);
            long largeBytes = restingHeap(few) - before;
            before += largeBytes;
            // The first source also paid for all that a server sets up once.
            Shop.create(upstream, "again", 200_000).follow(few);
            long smallBytes = restingHeap(few) - before;
            report.atMost(
                    "Live heap for 2M rows, against 200k",
                    "%.0f MB against %.1f MB".formatted(largeBytes / 1e6, smallBytes / 1e6),
                    (double) largeBytes / smallBytes,
                    11);
        }
    }

    private static void compareViews(Report report, Shop shop, Server few, Server many) {
        for (int view = 1; view < 100; view++) {
            many.sql(
                    "CREATE MATERIALIZED VIEW v%1$d AS SELECT id %% %1$d AS part, count(*) FROM small.customers GROUP BY 1"
                            .formatted(view));
            many.fresh("TABLE v" + view);
        }
        Random random = new Random(1);
        Samples withFew = new Samples();
        Samples withMany = new Samples();
        for (int round = -2; round < 3; round++) {
            for (Server server : List.of(few, many)) {
                Server other = server.equals(few) ? many : few;
                other.sql("ALTER SOURCE small PAUSE");
                server.sql("ALTER SOURCE small RESUME");
                shop.awaitView(server);
                double cpu = server.cpuSeconds("all") + server.storeCpuSeconds();
                for (int change = 0; change < CHANGES; change++) {
                    shop.database()
                            .execute("UPDATE small.orders SET total = total + 1 WHERE id = "
                                    + (1 + random.nextInt(200_000)));
                    shop.awaitView(server);
                }
                if (round >= 0) {
                    (server.equals(few) ? withFew : withMany)
                            .add((server.cpuSeconds("all") + server.storeCpuSeconds() - cpu) / CHANGES);
                }
                shop.checkView(server);
            }
        }
        few.sql("ALTER SOURCE small RESUME");
        report.atMost(
                "CPU for one change with 100 views, of which it reaches one, against that view alone",
                "%.2f ms against %.2f ms".formatted(withMany.median() * 1e3, withFew.median() * 1e3),
                withMany.median() / withFew.median(),
                1.5);
    }

    private static long restingHeap(Server server) throws IOException {
        Samples.rest(Duration.ofSeconds(7));
        return server.liveHeapBytes();
    }
}
