package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A short form of the {@code beyond-memory} benchmark, on a server that ends at its first {@code OutOfMemoryError}. */
@Tag("long")
class BeyondMemoryTest {
    private static final String BY_REGION = """
            SELECT region, count(*) AS n, sum(total) AS total, sum(length(body)) AS letters
            FROM orders JOIN customers ON customers.id = customer_id GROUP BY region""";
    private static final String DIGEST = "SELECT count(*), sum(ascii(md5(body || total)) * id) FROM orders";

    @AutoClose
    private final Workspace workspace = new Workspace();

    @AutoClose
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    @AutoClose
    private final TestDatabase store = TestPostgres.shared().newDatabase();

    @Test
    void aSourceWhoseTableHasNoRoomShowsWhyUntilItIsDropped() {
        upstream.execute("""
                CREATE TABLE wide (id int PRIMARY KEY, body text);
                INSERT INTO wide SELECT id, repeat(md5(id::text), 40) FROM generate_series(1, 30000) id""");
        Api api = workspace
                .serve(
                        Workspace.freePort(),
                        Map.of("FRESHET_STORE", store.url()),
                        "--memory-budget",
                        "32MB",
                        "--spill-limit",
                        "0")
                .awaitReady()
                .api();
        api.sql("CREATE SOURCE shop FROM POSTGRES '" + upstream.url() + "' FOR ALL TABLES");
        Supplier<List<String>> status =
                () -> api.rows("SELECT status, error, last_error_at FROM freshet.sources", Map.of())
                        .get(0);
        await().atMost(FreshetProcess.PATIENCE).until(() -> status.get().get(0).equals("failing"));

        Set<String> attempts = new HashSet<>();
        await().atMost(FreshetProcess.PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> {
                    List<String> now = status.get();
                    assertThat(now.get(0)).isEqualTo("failing");
                    assertThat(now.get(1)).contains("memory");
                    attempts.add(now.get(2));
                    return attempts.size() >= 4;
                });

        api.sql("DROP SUBSOURCE wide");
        await().atMost(FreshetProcess.PATIENCE).until(() -> status.get().get(0).equals("running"));
    }

    @Test
    void aTableLargerThanTheHeapIsFollowedJoinedUpdatedAndRestarted() {
        upstream.execute("""
                CREATE TABLE customers AS SELECT id, id % 40 AS region FROM generate_series(0, 4999) id;
                CREATE TABLE orders AS
                SELECT id::bigint, id * 131 % 5000 AS customer_id, id % 997 AS total, repeat(md5(id::text), 40) AS body
                FROM generate_series(1, 200000) id;
                CREATE TABLE unread (id int PRIMARY KEY);
                INSERT INTO unread VALUES (1);
                ALTER TABLE customers ADD PRIMARY KEY (id);
                ALTER TABLE orders ADD PRIMARY KEY (id)""");
        Service server = workspace
                .serve(
                        Workspace.freePort(),
                        Map.of("_JAVA_OPTIONS", "-Xmx224m -XX:+ExitOnOutOfMemoryError", "FRESHET_STORE", store.url()),
                        "--spill-limit",
                        "2GB")
                .awaitReady();
        Api api = server.api();
        api.follow("shop", upstream);
        api.sql("CREATE MATERIALIZED VIEW by_region AS " + BY_REGION);
        api.assertSame(upstream, "TABLE by_region", BY_REGION);

        upstream.execute("""
                UPDATE orders SET total = total + 1 WHERE id % 50 = 0;
                DELETE FROM orders WHERE id % 1000 = 7;
                UPDATE customers SET region = 99 WHERE id % 10 = 0""");
        api.assertSame(upstream, "TABLE by_region", BY_REGION);

        Api.Response runaway =
                api.post("SELECT a.body, b.id FROM orders a, customers b ORDER BY a.id, b.region, b.id", Map.of());
        assertThat(runaway.status()).isEqualTo(413);
        assertThat(runaway.body()).contains("local disk");

        server.process().kill();
        upstream.execute("UPDATE orders SET body = 'short' WHERE id % 300 = 0");
        server.process().start();
        server.awaitReady();
        api.assertSame(upstream, "TABLE by_region", BY_REGION);
        api.assertSame(upstream, DIGEST);
        api.assertSame(upstream, "SELECT * FROM orders WHERE id IN (1, 7, 50, 150000)");
        await().untilAsserted(
                        () -> assertThat(api.get("/actuator/prometheus").body().lines())
                                .filteredOn(line -> line.startsWith("freshet_query_replica_memory_bytes"))
                                .anyMatch(line -> line.contains("orders"))
                                .noneMatch(line -> line.contains("unread")));
    }
}
