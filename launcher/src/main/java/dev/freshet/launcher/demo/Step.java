package dev.freshet.launcher.demo;

import dev.freshet.launcher.client.Client;
import dev.freshet.launcher.console.Table;
import java.util.List;

/** One step of the demo's schema change, which docs/schema-change.md also follows. */
record Step(String title, boolean upstream, String sql) {
    static final List<Step> SCHEMA_CHANGE = List.of(
            new Step(
                    "The shop adds a column in PostgreSQL. Freshet's orders keeps the columns that it has.", true, """
    ALTER TABLE orders ADD COLUMN channel text NOT NULL DEFAULT 'web';
    UPDATE orders SET channel = 'app' WHERE id % 3 = 0;"""),
            new Step("The table goes behind an alias of its own name.", false, """
    ALTER SUBSOURCE orders RENAME TO orders_v1;
    CREATE ALIAS orders FOR orders_v1;"""),
            new Step(
                    "A second version loads beside the first, with the new column.",
                    false,
                    "ALTER SOURCE shop ADD TABLE orders AS orders_v2;"),
            new Step("The alias is swapped, and both views follow it.", false, "ALTER ALIAS orders SET orders_v2;"),
            new Step("The first version is dropped.", false, "DROP SUBSOURCE orders_v1;"),
            new Step(
                    "The new column is there under the old name.",
                    false,
                    "SELECT channel, count(*) AS orders FROM orders GROUP BY channel ORDER BY channel;"));

    /** Takes the step, and gives its answer, which has no columns unless it is a query. */
    Table take(Shop shop, Client client) {
        if (upstream) {
            shop.execute(sql);
            return new Table(List.of(), List.of());
        }
        return client.run(sql).table();
    }
}
