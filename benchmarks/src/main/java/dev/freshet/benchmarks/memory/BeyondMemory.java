package dev.freshet.benchmarks.memory;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.util.Objects;
import java.util.Random;

/** A table of 3 GB through a server with a heap of 512 MB, which ends at its first {@code OutOfMemoryError}. */
public final class BeyondMemory implements Benchmark {
    private static final int ORDERS = Integer.getInteger("orders", 5_400_000);
    private static final double HEAP_MEGABYTES = 512;

    /** Orders are joined to a small table, and to themselves by a key that is scattered. */
    private static final String SALES = """
            SELECT region, count(*) AS orders, sum(o.total - earlier.total) AS growth, sum(length(o.body)) AS letters
            FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id
            JOIN shop.orders earlier ON earlier.id = o.earlier_id GROUP BY region""";

    private static final String DIGEST =
            "SELECT count(*), sum(ascii(md5(concat_ws('|', customer_id, earlier_id, total, body))) * id) FROM shop.orders";

    @Override
    public String name() {
        return "beyond-memory";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres server = Shop.startServer();
                Server freshet = Server.withJavaOptions("-Xmx512m -XX:+ExitOnOutOfMemoryError")) {
            TestDatabase upstream = server.newDatabase();
            fill(upstream);
            double megabytes = Double.parseDouble(
                    Objects.requireNonNull(upstream.value("SELECT pg_table_size('shop.orders') >> 20")));
            double following = Samples.seconds(() -> {
                freshet.sql("CREATE SOURCE shop FROM POSTGRES '" + upstream.url() + "' FOR ALL TABLES");
                freshet.fresh("SELECT id FROM shop.orders WHERE id = 1");
            });
            double viewing =
                    timeToView(freshet, upstream, () -> freshet.sql("CREATE MATERIALIZED VIEW sales AS " + SALES));
            upstream.execute("""
                    UPDATE shop.orders SET total = total + 1 WHERE id % 500 = 0;
                    UPDATE shop.orders SET total = total + 2 WHERE id <= 100000;
                    DELETE FROM shop.orders WHERE id % 5000 = 7;
                    UPDATE shop.customers SET region = 99 WHERE id % 1000 = 0""");
            double updating = timeToView(freshet, upstream, () -> {});
            double spilled = freshet.metric("freshet_spill_used_bytes", "") / (1 << 20);
            freshet.kill();
            upstream.execute("UPDATE shop.orders SET body = 'short' WHERE id % 30000 = 0");
            freshet.restart();
            double restarting = timeToView(freshet, upstream, () -> {});
            freshet.checkSame(DIGEST, upstream, DIGEST);
            report.atLeast(
                    "A table that is followed, joined, aggregated, updated and restarted, against the heap",
                    "%,.0f MB against %.0f, with %,.0f MB spilled; copy %.0f s, view %.0f s, updates %.0f s, restart %.0f s, lookup %.1f ms"
                            .formatted(
                                    megabytes,
                                    HEAP_MEGABYTES,
                                    spilled,
                                    following,
                                    viewing,
                                    updating,
                                    restarting,
                                    1000 * lookUp(freshet)),
                    megabytes / HEAP_MEGABYTES,
                    6);
        }
    }

    private static void fill(TestDatabase upstream) {
        upstream.execute("""
                CREATE SCHEMA shop;
                CREATE TABLE shop.customers AS SELECT id, id %% 40 AS region FROM generate_series(0, 99999) id;
                CREATE TABLE shop.orders AS
                SELECT id, (id * 131 %% 100000)::int AS customer_id, id * 7919 %% %1$d + 1 AS earlier_id,
                  (id %% 50021 / 100.0)::numeric(12,2) AS total, repeat(md5(id::text), 17) AS body
                FROM generate_series(1, %1$d::bigint) id;
                ALTER TABLE shop.customers ADD PRIMARY KEY (id);
                ALTER TABLE shop.orders ADD PRIMARY KEY (id);
                ANALYZE""".formatted(ORDERS));
    }

    /** The seconds until the view has all that upstream has. It is then compared with PostgreSQL's answer. */
    private static double timeToView(Server freshet, TestDatabase upstream, Runnable first) {
        double seconds = Samples.seconds(() -> {
            first.run();
            freshet.fresh("TABLE sales");
        });
        freshet.checkSame("TABLE sales", upstream, SALES);
        return seconds;
    }

    private static double lookUp(Server freshet) {
        Random random = new Random(1);
        Samples seconds = new Samples();
        for (int count = 0; count < 1000; count++) {
            seconds.add(Samples.seconds(
                    () -> freshet.lookUp("SELECT * FROM shop.orders WHERE id = $1", 1 + random.nextInt(ORDERS))));
        }
        return seconds.median();
    }
}
