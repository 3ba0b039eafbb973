package dev.freshet.benchmarks.pipeline;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;

/** How fast a backlog of a million updates reaches a view, beside PostgreSQL only decoding the same log, and Debezium only reading it. */
public final class Backlog implements Benchmark {
    private static final int UPDATES = 1_000_000;
    private static final int ROUNDS = 3;

    @Override
    public String name() {
        return "backlog";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop shop = Shop.create(upstream, "shop", 2 * UPDATES);
            shop.follow(freshet);
            shop.database().execute("CREATE PUBLICATION alone FOR TABLE shop.orders");
            Samples decoding = new Samples();
            Samples reading = new Samples();
            Samples catchingUp = new Samples();
            for (int round = 0; round < ROUNDS; round++) {
                freshet.sql("ALTER SOURCE shop PAUSE");
                try (Debezium debezium = new Debezium(connection(shop.database()), () -> touch(shop))) {
                    decoding.add(writeAndDecode(shop));
                    reading.add(debezium.read(
                            UPDATES,
                            new BigDecimal(shop.database()
                                    .value("SELECT sum(total) FROM shop.orders WHERE id <= " + UPDATES))));
                }
                shop.database().execute("SELECT pg_drop_replication_slot('debezium')");
                catchingUp.add(Samples.seconds(() -> {
                    freshet.sql("ALTER SOURCE shop RESUME");
                    shop.awaitView(freshet);
                }));
                shop.checkView(freshet);
            }
            decoding.show("seconds to decode");
            reading.show("seconds for Debezium");
            catchingUp.show("seconds to catch up");
            report.atMost(
                    "Time for 1M updates to reach a view, against PostgreSQL decoding them",
                    "%,.0f changes/s against %,.0f"
                            .formatted(UPDATES / catchingUp.median(), UPDATES / decoding.median()),
                    catchingUp.median() / decoding.median(),
                    5);
            report.atLeast(
                    "1M updates in PostgreSQL into a view, against Debezium reading them",
                    "%,.0f changes/s against %,.0f"
                            .formatted(UPDATES / catchingUp.median(), UPDATES / reading.median()),
                    reading.median() / catchingUp.median(),
                    3);
        }
    }

    private static Map<String, String> connection(TestDatabase upstream) {
        return Map.of(
                "connector.class",
                "io.debezium.connector.postgresql.PostgresConnector",
                "plugin.name",
                "pgoutput",
                "schema.refresh.mode",
                "columns_diff_exclude_unchanged_toast",
                "database.hostname",
                upstream.host(),
                "database.port",
                Integer.toString(upstream.port()),
                "database.user",
                upstream.user(),
                "database.password",
                upstream.password(),
                "database.dbname",
                upstream.name());
    }

    private static void touch(Shop shop) {
        shop.database().execute("UPDATE shop.customers SET region = region WHERE id = 1");
    }

    /** Returns the seconds that decoding took. */
    private static double writeAndDecode(Shop shop) {
        TestDatabase upstream = shop.database();
        upstream.execute("SELECT pg_create_logical_replication_slot('alone', 'pgoutput')");
        shop.updateOrders(UPDATES);
        double seconds = Samples.seconds(() -> upstream.value("""
                SELECT count(*) FROM pg_logical_slot_peek_binary_changes(
                  'alone', NULL, NULL, 'proto_version', '1', 'publication_names', 'alone')"""));
        upstream.execute("SELECT pg_drop_replication_slot('alone')");
        return seconds;
    }
}
