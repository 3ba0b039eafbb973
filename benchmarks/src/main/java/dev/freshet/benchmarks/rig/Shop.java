package dev.freshet.benchmarks.rig;

import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.Map;

/** An upstream of orders and their customers, in a schema that has the source's name. */
public record Shop(String name, TestDatabase database) {
    /** A server that syncs its commits, as a real upstream does. */
    public static TestPostgres startServer() {
        return TestPostgres.start(Map.of("fsync", "on", "max_wal_size", "8GB", "autovacuum", "off"));
    }

    /** Orders have the ids from 1 to {@code orders}, and a customer has 40 of them. */
    public static Shop create(TestPostgres server, String name, int orders) {
        TestDatabase database = server.newDatabase();
        database.execute("""
                CREATE SCHEMA %1$s;
                SET search_path = %1$s;
                CREATE TABLE customers AS SELECT id, 'region ' || id %% 40 AS region FROM generate_series(1, %3$d) id;
                CREATE TABLE orders AS
                  SELECT id::bigint, id %% %3$d + 1 AS customer_id, (ARRAY['new', 'paid', 'sent'])[id %% 3 + 1] AS status,
                    (id %% 50021 / 100.0)::numeric(12,2) AS total, timestamptz '2024-01-01' + id * interval '2 s' AS placed,
                    id %% 5 = 0 AS gift, md5(id::text)::uuid AS token, 'order number ' || id AS note
                  FROM generate_series(1, %2$d) id;
                ALTER TABLE customers ADD PRIMARY KEY (id);
                ALTER TABLE orders ADD PRIMARY KEY (id);
                VACUUM ANALYZE;
                CHECKPOINT""".formatted(name, orders, orders / 40));
        return new Shop(name, database);
    }

    /** Follows the shop, and keeps its sales by region and status as a view. */
    public void follow(Server freshet) {
        freshet.sql("CREATE SOURCE " + name + " FROM POSTGRES '" + database.url() + "' FOR ALL TABLES");
        freshet.sql("CREATE MATERIALIZED VIEW " + view() + " AS " + salesQuery());
        checkView(freshet);
    }

    public String view() {
        return name + ".sales";
    }

    /** Waits until the view has everything that upstream has committed. */
    public void awaitView(Server freshet) {
        freshet.fresh("SELECT * FROM " + view());
    }

    public void checkView(Server freshet) {
        freshet.checkSame("SELECT * FROM " + view(), database, salesQuery());
    }

    private String salesQuery() {
        return """
                SELECT region, status, count(*) AS orders, sum(total) AS revenue, max(placed) AS latest
                FROM %1$s.orders JOIN %1$s.customers ON customers.id = customer_id GROUP BY region, status""".formatted(name);
    }
}
