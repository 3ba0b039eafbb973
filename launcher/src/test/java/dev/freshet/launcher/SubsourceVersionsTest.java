package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.PluginJars;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class SubsourceVersionsTest {
    private static final Map<String, String> UPSTREAM = Map.of("consistency", "upstream");
    private static final String ITEMS = """
        CREATE TABLE items (id int PRIMARY KEY, code text, note text);
        INSERT INTO items VALUES (1, '10', 'a'), (2, '20', 'b')""";

    private final Api api = SharedServer.api();

    @Test
    void aNewGenerationTakesItsDependentsAlongUnderReadersAndWriters() {
        TestDatabase upstream = typed("generations", "");
        String same =
                "CREATE OR REPLACE SUBSOURCE generations.typed AS SELECT id, trim(code)::int::numeric(4, 1) AS amount FROM generations.generations.items; ALTER SUBSOURCE generations.typed SET (on_error = 'fail')";
        List<List<String>> logged =
                rows("SELECT statement FROM freshet.commands WHERE statement LIKE '%generations.%'");
        api.sql(same);
        assertThat(rows("SELECT statement FROM freshet.commands WHERE statement LIKE '%generations.%'"))
                .isEqualTo(logged);

        upstream.execute("ALTER TABLE generations.items ADD COLUMN factor int DEFAULT 3");
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                upstream.execute("UPDATE generations.items SET code = (code::int + 1) % 100 WHERE id = 2");
                assertThat(rows("SELECT total = (SELECT sum(amount) FROM generations.typed) FROM generations.total"))
                        .containsExactly(List.of("t"));
            }
        });
        long switched = api.sql(
                        "CREATE OR REPLACE SUBSOURCE generations.typed AS SELECT code::int * factor AS amount, id FROM generations.generations.items")
                .get("time")
                .asLong();
        api.sql("ALTER SUBSOURCE generations.typed REBUILD");
        done.set(true);
        traffic.join();

        String first = "SELECT * FROM generations.typed WHERE id = 1";
        assertThat(api.rows(first, Map.of("asOf", switched - 1))).containsExactly(List.of("1", "10.0"));
        assertThat(api.rows(first, Map.of("asOf", switched))).containsExactly(List.of("30", "1"));
        assertThat(rows("SHOW CREATE INDEX generations.by_amount"))
                .containsExactly(List.of("CREATE INDEX by_amount ON generations.typed (amount)"));

        // The retired generations read this column too, and must neither hold the source nor lose their past.
        upstream.execute("ALTER TABLE generations.items DROP COLUMN code");
        assertThat(api.post("TABLE generations.total", UPSTREAM).status()).isEqualTo(409);
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> api.post("ALTER SUBSOURCE generations.typed REBUILD", Map.of("dryRun", true))
                                .status()
                        == 409);
        api.sql(
                "CREATE OR REPLACE SUBSOURCE generations.typed AS SELECT id, factor AS amount FROM generations.generations.items");
        api.assertSame(upstream, "TABLE generations.total", "SELECT sum(factor) AS total FROM generations.items");
        assertThat(api.rows(first, Map.of("asOf", switched - 1))).containsExactly(List.of("1", "10.0"));

        Api.Response refused = api.post(
                "CREATE OR REPLACE SUBSOURCE generations.typed AS SELECT id FROM generations.generations.items",
                Map.of());
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.body()).contains("generations.total", "amount");
    }

    @Test
    void rowsThatFailAreListedAndThenSkippedOrRefused() {
        TestDatabase upstream = typed("failing", "WITH (on_error = 'skip')");
        String errors =
                "SELECT relation, upstream_key, value, code, occurrences FROM freshet.errors WHERE schema = 'failing' ORDER BY 1, 2";
        upstream.execute("INSERT INTO failing.items VALUES (3, ' oops', 'c'), (4, ' 1000', 'd')");
        assertThat(api.rows("TABLE failing.total", UPSTREAM)).containsExactly(List.of("30.0"));
        assertThat(rows("SELECT id FROM failing.typed ORDER BY 1")).containsExactly(List.of("1"), List.of("2"));
        assertThat(rows(errors))
                .containsExactly(
                        List.of("typed", "3", "oops", "invalid_value", "1"),
                        List.of("typed", "4", "1000", "out_of_range", "1"));
        assertThat(rows("VERIFY SUBSOURCE failing.typed")).isEmpty();

        api.sql("ALTER SUBSOURCE failing.typed SET (on_error = 'fail')");
        upstream.execute("UPDATE failing.items SET code = '1' WHERE id = 3");
        for (String relation : List.of("failing.typed", "failing.total")) {
            Api.Response refused = api.post("TABLE " + relation, UPSTREAM);
            assertThat(refused.status()).isEqualTo(422);
            assertThat(refused.body()).contains("1000", "upstream key 4");
        }
        assertThat(rows(errors)).map(row -> row.get(0)).containsExactly("total", "typed");
        api.assertSame(upstream, "TABLE failing.items");

        upstream.execute("DELETE FROM failing.items WHERE id = 4");
        assertThat(api.rows("TABLE failing.total", UPSTREAM)).containsExactly(List.of("31.0"));
        assertThat(rows(errors)).isEmpty();

        api.sql("ALTER SUBSOURCE failing.typed SET (on_error = 'skip')");
        upstream.execute("ALTER TABLE failing.items DROP COLUMN code");
        assertThat(api.post("TABLE failing.total", UPSTREAM).status())
                .as("a broken subsource is not skipped")
                .isEqualTo(409);
    }

    @Test
    void theShownStatementsRebuildTheCatalogAfterUpstreamHasGrown() {
        TestDatabase upstream = typed("recipes", "WITH (on_error = 'skip', partitions = 4, partition_by = 'id')");
        api.sql("""
        CREATE SCHEMA recipes_more;
        CREATE MATERIALIZED VIEW recipes_more.everything AS TABLE recipes.items;
        CREATE MATERIALIZED VIEW recipes.a_top AS SELECT * FROM recipes.total, recipes_more.everything;
                CREATE SUBSOURCE recipes.words AS SELECT id, note FROM recipes.recipes.items
                  TRANSFORM USING split (column = 'note', delimiter = ',') RETURNS (id int, value text)""");
        assertThat(rows("VERIFY SUBSOURCE recipes.words")).isEmpty();
        api.pause("recipes");
        api.sql("ALTER SUBSOURCE recipes.items REBUILD; ALTER SUBSOURCE recipes.words REBUILD");
        upstream.execute("ALTER TABLE recipes.items ADD COLUMN gained int");
        String columns = "SELECT * FROM freshet.columns WHERE schema LIKE 'recipes%'";
        List<List<String>> columnsBefore = rows(columns);
        List<String> shown = shown();

        // The source's own secret stays while another source names it.
        String keeper = shown.stream()
                .filter(sql -> sql.startsWith("CREATE SOURCE"))
                .findAny()
                .orElseThrow();
        api.sql(keeper.replace("SOURCE recipes", "SOURCE keeper")
                + "; DROP SOURCE recipes CASCADE; DROP SCHEMA recipes; DROP SCHEMA recipes_more");
        api.sql(String.join(";", shown) + "; DROP SOURCE keeper");

        assertThat(shown()).isEqualTo(shown).contains("ALTER SOURCE recipes PAUSE");
        assertThat(rows(columns)).isNotEmpty().isEqualTo(columnsBefore);
        api.sql("ALTER SOURCE recipes RESUME");
        api.assertSame(upstream, "TABLE recipes.a_top", "SELECT 30.0 AS total, id, code, note FROM recipes.items");
    }

    @Test
    void aMissingPluginIsNeitherSkippedNorWaitedFor() throws IOException {
        TestDatabase upstream = SharedServer.follow("outage", ITEMS);
        byte[] code = PluginJars.of("copy_note", "output.setText(\"copied\", input.text(\"note\")).emit();");
        Path jar = Files.write(SharedServer.plugins().resolve("copy.jar"), code);
        api.sql(
                "CREATE SUBSOURCE outage.copied WITH (on_error = 'skip') AS SELECT note FROM outage.outage.items TRANSFORM USING copy_note RETURNS (copied text)");
        assertThat(rows("TABLE outage.copied")).hasSize(2);

        Files.delete(jar);
        assertThat(rows("SELECT 1 FROM freshet.plugins WHERE name = 'copy_note'"))
                .isEmpty();
        upstream.execute("INSERT INTO outage.items VALUES (3, '30', 'c')");
        api.assertSame(upstream, "TABLE outage.items");
        String status = "SELECT status FROM freshet.relations WHERE schema = 'outage' AND name = 'copied'";
        await().atMost(FreshetProcess.PATIENCE).until(() -> rows(status).equals(List.of(List.of("failed"))));
        Api.Response refused = api.post("TABLE outage.copied", Map.of());
        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.body()).contains("plugin_unavailable", "copy_note");
        assertThat(api.post("ALTER SUBSOURCE outage.copied REBUILD", Map.of("timeoutSeconds", 10))
                        .status())
                .isEqualTo(400);

        Files.write(jar, code);
        await().atMost(FreshetProcess.PATIENCE).until(() -> rows(status).equals(List.of(List.of("ready"))));
        api.assertSame(upstream, "TABLE outage.copied", "SELECT note AS copied FROM outage.items");
    }

    private List<String> shown() {
        return rows("SHOW CREATE ALL").stream()
                .map(row -> row.get(0))
                .filter(sql -> sql.contains("recipes"))
                .toList();
    }

    private List<List<String>> rows(String sql) {
        return api.rows(sql, Map.of());
    }

    /** A table, a chain of casts on it, and a view and an index on that. */
    private TestDatabase typed(String schema, String options) {
        TestDatabase upstream = SharedServer.follow(schema, ITEMS);
        api.sql("""
        CREATE SUBSOURCE %1$s.typed %2$s AS SELECT id, trim(code)::int::numeric(4, 1) AS amount FROM %1$s.%1$s.items;
        CREATE INDEX by_amount ON %1$s.typed (amount);
        CREATE MATERIALIZED VIEW %1$s.total AS SELECT sum(amount) AS total FROM %1$s.typed""".formatted(schema, options));
        api.sql("TABLE " + schema + ".total");
        return upstream;
    }
}
