package dev.freshet.benchmarks.subsource;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The transform service's CPU for eight subsources that share all casts but one, beside that for one of them. */
public final class SharedCasts implements Benchmark {
    private static final int ORDERS = 100_000;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 5;
    /** Long enough for the compaction of what a round wrote, which is part of its cost. */
    private static final Duration SETTLING = Duration.ofMillis(3500);

    private static final String SHARED = "id, customer_id, status, total, placed, gift, token, note";
    private static final List<String> OWN = List.of(
            "total::numeric(14,4)",
            "total::float8",
            "total::integer",
            "placed::date",
            "placed::timestamp",
            "customer_id::numeric",
            "customer_id::text",
            "note::varchar(12)");

    @Override
    public String name() {
        return "shared-casts";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                TestPostgres store = Shop.startServer();
                Server freshet = new Server(store.newDatabase())) {
            Subject one = new Subject(freshet, upstream, "one", 1);
            Subject eight = new Subject(freshet, upstream, "eight", OWN.size());
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                one.updateAll(round >= 0);
                eight.updateAll(round >= 0);
            }
            one.check();
            eight.check();
            report.atMost(
                    "Transform CPU for 8 subsources that share all casts but one, against 1",
                    "%.2f µs a change against %.2f"
                            .formatted(eight.cpu.median() * 1e6 / ORDERS, one.cpu.median() * 1e6 / ORDERS),
                    eight.cpu.median() / one.cpu.median(),
                    3);
        }
    }

    private static final class Subject {
        private final Server freshet;
        private final Shop shop;
        private final Map<String, String> selectLists = new LinkedHashMap<>();
        private final Samples cpu = new Samples();

        Subject(Server freshet, TestPostgres upstream, String name, int subsources) {
            this.freshet = freshet;
            shop = Shop.create(upstream, name, ORDERS);
            shop.followCustomers(freshet);
            OWN.subList(0, subsources)
                    .forEach(own -> selectLists.put("orders_" + selectLists.size(), SHARED + ", " + own + " AS own"));
            selectLists.forEach((subsource, selectList) -> shop.export(freshet, subsource, selectList));
        }

        void updateAll(boolean measured) {
            freshet.sql("ALTER SOURCE " + shop.name() + " PAUSE");
            shop.updateOrders(ORDERS);
            double before = freshet.cpuSeconds("transform");
            freshet.sql("ALTER SOURCE " + shop.name() + " RESUME");
            // All of a source's subsources commit together, so any one tells when the orders have arrived.
            freshet.fresh("SELECT count(*) FROM " + shop.name() + ".customers");
            Samples.rest(SETTLING);
            if (measured) {
                cpu.add(freshet.cpuSeconds("transform") - before);
            }
        }

        void check() {
            selectLists.forEach((subsource, selectList) -> shop.checkExport(freshet, subsource, selectList));
        }
    }
}
