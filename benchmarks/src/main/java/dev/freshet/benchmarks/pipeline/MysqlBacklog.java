package dev.freshet.benchmarks.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;

/** How fast a backlog of a million updates in MySQL or MariaDB reaches a view, beside Debezium only reading it. */
public final class MysqlBacklog implements Benchmark {
    private static final int UPDATES = 1_000_000;
    private static final int ROUNDS = 3;

    private static final String SHOP = """
            CREATE TABLE digits (d int); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
            CREATE TABLE customers (id int PRIMARY KEY, region varchar(20));
            CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int, status varchar(8), total decimal(12,2), placed datetime,
              gift tinyint(1), token char(32), note varchar(40));
            INSERT INTO orders SELECT id, id % 25000 + 1, elt(id % 3 + 1, 'new', 'paid', 'sent'), id % 50021 / 100,
              '2024-01-01' + INTERVAL 2 * id SECOND, id % 5 = 0, md5(id), concat('order number ', id)
              FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d + 100000 * f.d AS id
                    FROM digits a, digits b, digits c, digits d, digits e, digits f) numbers ORDER BY id;
            INSERT INTO customers SELECT id, concat('region ', id % 40) FROM orders WHERE id <= 25000;
            DROP TABLE digits""";

    private static final String SALES = """
            SELECT region, status, count(*) AS orders, sum(total) AS revenue, max(placed) AS latest
            FROM orders JOIN customers ON customers.id = customer_id GROUP BY region, status""";

    @Override
    public String name() {
        return "mysql-backlog";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestMysql server = TestMysql.start(Map.of(
                        "sync_binlog", "1", "innodb_flush_log_at_trx_commit", "1", "innodb_buffer_pool_size", "1G"));
                Server freshet = new Server()) {
            MysqlDatabase shop = server.newDatabase();
            shop.execute(SHOP);
            freshet.sql("CREATE SOURCE shop FROM MYSQL '" + shop.url() + "' FOR ALL TABLES INTO public");
            freshet.sql("CREATE MATERIALIZED VIEW sales AS " + SALES);
            freshet.fresh("TABLE sales");
            Samples reading = new Samples();
            Samples catchingUp = new Samples();
            for (int round = 0; round < ROUNDS; round++) {
                freshet.sql("ALTER SOURCE shop PAUSE");
                reading.add(writeAndRead(shop, server.isMariadb()));
                catchingUp.add(Samples.seconds(() -> {
                    freshet.sql("ALTER SOURCE shop RESUME");
                    freshet.fresh("TABLE sales");
                }));
                assertThat(freshet.fresh("TABLE sales")).containsExactlyInAnyOrderElementsOf(shop.rows(SALES));
            }
            reading.show("seconds for Debezium");
            catchingUp.show("seconds to catch up");
            report.atLeast(
                    "1M updates in " + (server.isMariadb() ? "MariaDB" : "MySQL")
                            + " into a view, against Debezium reading them",
                    "%,.0f changes/s against %,.0f"
                            .formatted(UPDATES / catchingUp.median(), UPDATES / reading.median()),
                    reading.median() / catchingUp.median(),
                    0.7);
        }
    }

    private static double writeAndRead(MysqlDatabase shop, boolean mariadb) throws IOException {
        Map<String, String> connection = Map.of(
                "connector.class",
                        "io.debezium.connector." + (mariadb ? "mariadb.MariaDbConnector" : "mysql.MySqlConnector"),
                "database.hostname", shop.host(),
                "database.port", Integer.toString(shop.port()),
                "database.user", shop.user(),
                "database.password", shop.password(),
                "database.server.id", "77",
                "database.connectionTimeZone", "UTC",
                "database.include.list", shop.name());
        String write = "INSERT INTO customers VALUES (0, ''); DELETE FROM customers WHERE id = 0";
        try (Debezium debezium = new Debezium(connection, () -> shop.execute(write))) {
            shop.execute(Shop.updates("orders", UPDATES));
            return debezium.read(UPDATES, new BigDecimal(shop.value("SELECT sum(total) FROM orders")));
        }
    }
}
