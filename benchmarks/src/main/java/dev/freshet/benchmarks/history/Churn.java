package dev.freshet.benchmarks.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/** What a server costs after its rows have each changed a hundred times, beside one that has just loaded the same rows. */
public final class Churn implements Benchmark {
    private static final int ROWS = 100_000;
    private static final int UPDATES = Integer.getInteger("updates", 10_000_000);
    private static final Duration RETAIN = Duration.ofSeconds(30);

    /** For an idle relation to be noticed and folded, and for the replaced blobs to be deleted. */
    private static final Duration CLEAN_UP = Duration.ofSeconds(60);

    private static final int RESTARTS = 3;
    private static final double TARGET = 2;
    private static final String COLUMNS = "id, customer_id, status, total, gift, token, note";
    private static final String SCAN = "SELECT status, count(*), sum(total) FROM shop.orders GROUP BY status";

    @Override
    public String name() {
        return "churn";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                TestPostgres stores = TestPostgres.start(Map.of("fsync", "on"))) {
            Shop shop = Shop.create(upstream, "shop", ROWS);
            TestDatabase wornStore = stores.newDatabase();
            TestDatabase freshStore = stores.newDatabase();
            try (Server worn = serve(wornStore)) {
                shop.follow(worn);
                update(shop, worn, UPDATES);
                Samples.rest(RETAIN.plus(CLEAN_UP));
                try (Server fresh = serve(freshStore)) {
                    shop.follow(fresh);
                    Pair pair = new Pair(report, shop, worn, fresh);
                    pair.compareReads();
                    pair.compare("Live heap", "%.1f MB", worn.liveHeapBytes() / 1e6, fresh.liveHeapBytes() / 1e6);
                    pair.compare(
                            "Live bytes in the store",
                            "%.2f MB",
                            liveBytes(wornStore) / 1e6,
                            liveBytes(freshStore) / 1e6);
                    Restarts unworn = pair.compareRestarts();
                    fresh.kill();
                    restartWithHistory(report, shop, worn, unworn);
                }
            }
        }
    }

    /** How long restarts took: in all, and from when the server was ready, which leaves out the start of the JVM. */
    private record Restarts(Samples whole, Samples recovery) {
        Restarts() {
            this(new Samples(), new Samples());
        }

        /** It ends when a new change has reached the view, for which the mirror, the replicas and the operators must be back. */
        void measure(Shop shop, Server server) throws IOException {
            server.kill();
            shop.database().execute("UPDATE shop.orders SET total = total + 1 WHERE id = 1");
            long began = System.nanoTime();
            server.restart();
            recovery.add(Samples.seconds(() -> shop.awaitView(server)));
            whole.add((System.nanoTime() - began) / 1e9);
            check(shop, server);
        }

        void report(Report report, String work, Restarts fresh) {
            report.atMost(
                    work,
                    "%.1f s against %.1f s (%.1f and %.1f once ready)"
                            .formatted(
                                    whole.median(), fresh.whole.median(), recovery.median(), fresh.recovery.median()),
                    whole.median() / fresh.whole.median(),
                    TARGET);
        }
    }

    private record Pair(Report report, Shop shop, Server worn, Server fresh) {
        void compareReads() {
            Random random = new Random(1);
            check(shop, worn);
            check(shop, fresh);
            compareLatency(
                    "A key lookup",
                    1_000,
                    server -> assertThat(
                                    server.lookUp("SELECT * FROM shop.orders WHERE id = $1", random.nextInt(ROWS) + 1))
                            .hasSize(1));
            compareLatency(
                    "A scan of all rows",
                    100,
                    server -> assertThat(server.sql(SCAN)).isNotEmpty());
            compareLatency(
                    "A read of the view",
                    500,
                    server -> assertThat(server.sql("SELECT * FROM " + shop.view()))
                            .isNotEmpty());
        }

        /** Gives those of the fresh server. */
        Restarts compareRestarts() throws IOException {
            Restarts ofWorn = new Restarts();
            Restarts ofFresh = new Restarts();
            for (int round = 0; round < RESTARTS; round++) {
                fresh.kill();
                ofWorn.measure(shop, worn);
                worn.kill();
                ofFresh.measure(shop, fresh);
            }
            ofWorn.report(report, title("A restart"), ofFresh);
            return ofFresh;
        }

        void compare(String what, String unit, double ofWorn, double ofFresh) {
            report.atMost(
                    title(what), (unit + " against " + unit).formatted(ofWorn, ofFresh), ofWorn / ofFresh, TARGET);
        }

        /** By turns, after as many reads to warm up. */
        private void compareLatency(String what, int reads, Consumer<Server> read) {
            Samples ofWorn = new Samples();
            Samples ofFresh = new Samples();
            for (int turn = -reads; turn < reads; turn++) {
                double wornSeconds = Samples.seconds(() -> read.accept(worn));
                double freshSeconds = Samples.seconds(() -> read.accept(fresh));
                if (turn >= 0) {
                    ofWorn.add(wornSeconds * 1e3);
                    ofFresh.add(freshSeconds * 1e3);
                }
            }
            compare(what, "%.2f ms", ofWorn.median(), ofFresh.median());
        }

        private static String title(String what) {
            return "%s after %,d updates, against a fresh load".formatted(what, UPDATES);
        }
    }

    private static void restartWithHistory(Report report, Shop shop, Server worn, Restarts fresh) throws IOException {
        int updates = UPDATES / 5;
        worn.restart();
        worn.sql("ALTER SUBSOURCE shop.orders SET (retain = 'forever')");
        update(shop, worn, updates);
        Samples.rest(CLEAN_UP.dividedBy(2));
        Restarts restarts = new Restarts();
        for (int round = 0; round < RESTARTS; round++) {
            restarts.measure(shop, worn);
        }
        assertThat(worn.sql("SELECT update_count >= %d FROM freshet.relations WHERE name = 'orders'"
                        .formatted(2L * updates)))
                .containsExactly(List.of("t"));
        restarts.report(
                report, "A restart with %,d more updates retained, against a fresh load".formatted(updates), fresh);
    }

    private static Server serve(TestDatabase store) throws IOException {
        return new Server(
                "--store",
                store.url(),
                "--secret-key",
                UUID.randomUUID().toString(),
                "--retain",
                RETAIN.toSeconds() + "s");
    }

    /** Each round arrives before the next begins, so that no two updates of a row cancel on the way. */
    private static void update(Shop shop, Server server, int updates) {
        for (int done = 0; done < updates; done += ROWS) {
            shop.updateOrders(ROWS);
            shop.awaitView(server);
        }
    }

    private static void check(Shop shop, Server server) {
        shop.checkView(server);
        shop.checkExport(server, "orders", COLUMNS);
        server.checkSame(SCAN, shop.database(), SCAN);
    }

    /** Every row of every table, with its large values. */
    private static long liveBytes(TestDatabase store) {
        return store.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'freshet'").stream()
                .mapToLong(table -> Long.parseLong(store.value(
                        "SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM freshet." + table.get(0) + " t")))
                .sum();
    }
}
