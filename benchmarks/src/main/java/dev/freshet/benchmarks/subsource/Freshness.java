package dev.freshet.benchmarks.subsource;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.benchmarks.rig.Traffic;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;

/** How long a commit takes to show in a view under load, beside PostgreSQL refreshing the same view. */
public final class Freshness implements Benchmark {
    private static final int ORDERS = 2_000_000;
    private static final Duration LAP = Duration.ofSeconds(8);

    @Override
    public String name() {
        return "freshness";
    }

    @Override
    public void run(Report report) throws Exception {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop shop = Shop.create(upstream, "shop", ORDERS);
            shop.database().execute("""
                    INSERT INTO shop.customers VALUES (0, 'probe');
                    INSERT INTO shop.orders (id, customer_id, total) VALUES (0, 0, 0);
                    CREATE MATERIALIZED VIEW sales AS\s""" + shop.salesQuery());
            shop.follow(freshet);
            Samples refreshes = new Samples();
            Samples tails = new Samples();
            Samples medians = new Samples();
            for (int round = 0; round < 3; round++) {
                refreshes.add(Samples.seconds(() -> shop.database().execute("REFRESH MATERIALIZED VIEW sales")));
            }
            try (Traffic traffic = new Traffic(shop, ORDERS, 500);
                    Pulse pulse = new Pulse(
                            shop,
                            freshet,
                            "UPDATE shop.orders SET total = total + 1 WHERE id = 0 RETURNING total::bigint",
                            "SELECT revenue::bigint FROM shop.sales WHERE region = 'probe'")) {
                Samples.rest(LAP.dividedBy(2));
                for (int round = 0; round < 3; round++) {
                    Samples delays = new Samples();
                    pulse.during(() -> Samples.rest(LAP), delays);
                    tails.add(delays.quantile(0.99));
                    medians.add(delays.median());
                }
            }
            shop.checkView(freshet);
            refreshes.show("seconds to refresh");
            tails.show("seconds until 99% of commits show");
            report.atMost(
                    "p99 freshness at 500 commits/s, against `REFRESH`",
                    "%.0f ms (median %.0f) against %.0f ms"
                            .formatted(tails.median() * 1e3, medians.median() * 1e3, refreshes.median() * 1e3),
                    tails.median() / refreshes.median(),
                    0.1);
        }
    }
}
