package dev.freshet.benchmarks.rig;

import dev.freshet.testkit.ResultColumn;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.Map;
import java.util.stream.Collectors;

/** An upstream of orders and their customers, in a schema that has the source's name. */
public record Shop(String name, TestDatabase database) {
    private static final int TRANSACTION_ROWS = 1_000;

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

    /** Follows only the customers, so that the subsources of the orders can be chosen. */
    public void followCustomers(Server freshet) {
        freshet.sql(
                "CREATE SOURCE %1$s FROM POSTGRES '%2$s' FOR TABLES (%1$s.customers)".formatted(name, database.url()));
    }

    /** Makes a subsource of the orders, and waits until it has filled. */
    public void export(Server freshet, String subsource, String selectList) {
        freshet.sql("CREATE SUBSOURCE %1$s.%2$s AS SELECT %3$s FROM %1$s.%1$s.orders"
                .formatted(name, subsource, selectList));
        freshet.awaitFilled(name, subsource);
    }

    /** Compares a subsource of the orders with upstream, by a digest of every row's text. */
    public void checkExport(Server freshet, String subsource, String selectList) {
        String exported = "(SELECT " + selectList + " FROM " + name + ".orders) exported";
        String row = database.columns("SELECT * FROM " + exported + " LIMIT 0").stream()
                .map(ResultColumn::name)
                .collect(Collectors.joining(", ", "concat_ws('|', ", ")"));
        String digest = "SELECT count(*), sum(ascii(substr(md5(" + row + "), 1, 1)) * id) FROM ";
        freshet.checkSame(digest + name + "." + subsource, database, digest + exported);
    }

    /** Adds to the totals of the first orders, in transactions of 1,000. */
    public void updateOrders(int count) {
        database.execute(updates(name + ".orders", count) + "VACUUM " + name + ".orders; CHECKPOINT");
    }

    /** The statements for that, which MySQL takes too. */
    public static String updates(String orders, int count) {
        StringBuilder updates = new StringBuilder();
        for (int first = 1; first <= count; first += TRANSACTION_ROWS) {
            updates.append("UPDATE %s SET total = total + 1, status = 'sent' WHERE id BETWEEN %d AND %d;"
                    .formatted(orders, first, first + TRANSACTION_ROWS - 1));
        }
        return updates.toString();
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

    public String salesQuery() {
        return """
                SELECT region, status, count(*) AS orders, sum(total) AS revenue, max(placed) AS latest
                FROM %1$s.orders JOIN %1$s.customers ON customers.id = customer_id GROUP BY region, status""".formatted(name);
    }
}
