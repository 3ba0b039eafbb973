package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AlterSourceTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, price int); INSERT INTO items VALUES (1, 10), (2, 20)";
    private static final String SLOTS = " FROM pg_replication_slots WHERE database = current_database()";

    private final Api api = SharedServer.api();

    @Test
    void aPausedSourceAnswersAtItsLastTimeAndSaysSo() {
        TestDatabase upstream = follow("napping");
        api.pause("napping");
        upstream.execute("UPDATE napping.items SET price = 0");

        JsonNode stale = api.sql("TABLE napping.total");
        assertThat(stale.at("/rows/0/0").asString()).isEqualTo("30");
        assertThat(stale.get("notices").toString()).contains("napping", "paused");
        assertThat(api.post("TABLE napping.total", Map.of("maxStalenessSeconds", 3600))
                        .status())
                .isEqualTo(200);
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> api.post("TABLE napping.total", Map.of("maxStalenessSeconds", 1))
                                .status()
                        == 503);
        Api.Response waited = api.post("TABLE napping.total", Map.of("consistency", "upstream", "timeoutSeconds", 1));
        assertThat(waited.status()).as(waited.body()).isEqualTo(504);

        api.sql("ALTER SOURCE napping RESUME");
        assertSame("napping", upstream);
        assertThat(api.post("TABLE napping.total", Map.of("maxStalenessSeconds", 60))
                        .ok()
                        .get("notices"))
                .isEmpty();
    }

    @Test
    void aResyncShowsNothingButTheDifference() {
        TestDatabase upstream = follow("copied");
        api.pause("copied");
        upstream.execute("UPDATE copied.items SET price = 21 WHERE id = 2");
        long time = api.sql("ALTER SOURCE copied RESYNC; ALTER SOURCE copied RESUME")
                .get("time")
                .asLong();

        // Every answer on the way is the old state or the new one.
        await().atMost(FreshetProcess.PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> {
                    List<String> row = api.rows(
                                    "SELECT total, (SELECT count(*) FROM copied.items) FROM copied.total", Map.of())
                            .get(0);
                    assertThat(row).isIn(List.of("30", "2"), List.of("31", "2"));
                    return row.contains("31");
                });
        assertThat(api.rows("TABLE copied.total", Map.of("asOf", time))).containsExactly(List.of("30"));
        assertThat(repairsOf("copied.items")).isEqualTo(1);
        upstream.execute("DELETE FROM copied.items WHERE id = 1");
        assertSame("copied", upstream);
    }

    @Test
    void aLostSlotIsReplaced() {
        TestDatabase upstream = follow("slotless");
        api.pause("slotless");
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> upstream.rows("SELECT 1" + SLOTS + " AND active").isEmpty());
        upstream.execute("DELETE FROM slotless.items WHERE id = 1; SELECT pg_drop_replication_slot(slot_name)" + SLOTS);
        api.sql("ALTER SOURCE slotless RESUME");

        assertSame("slotless", upstream);
        assertThat(api.rows("SELECT last_error FROM freshet.sources WHERE name = 'slotless'", Map.of())
                        .get(0)
                        .get(0))
                .contains("slot");
    }

    @Test
    void anotherAddressOfTheSameDatabaseNeedsNoResync() {
        TestDatabase upstream = follow("rerouted");
        try (FaultyProxy proxy = new FaultyProxy(upstream)) {
            api.sql("ALTER SOURCE rerouted SET URL '" + proxy.url(upstream.url()) + "'");
            upstream.execute("INSERT INTO rerouted.items VALUES (3, 30)");
            assertSame("rerouted", upstream);

            proxy.refuse();
            upstream.execute("INSERT INTO rerouted.items VALUES (4, 40)");
            api.sql("ALTER SOURCE rerouted SET URL '" + upstream.url() + "'");
            assertSame("rerouted", upstream);
        }
        assertThat(repairsOf("rerouted.items")).isZero();
    }

    @Test
    void anotherDatabaseIsMatchedByNameAndTheOldOneIsCleaned() {
        TestDatabase old = follow("moved");
        TestDatabase next = TestPostgres.shared().newDatabase();
        String move = "ALTER SOURCE moved SET URL '" + next.url() + "'";
        assertThat(api.post(move, Map.of()).body())
                .contains("could follow none of its tables", "moved.items does not exist");

        next.execute("CREATE SCHEMA moved; CREATE TABLE moved.items (price int, id int PRIMARY KEY);"
                + " INSERT INTO moved.items VALUES (20, 2), (70, 7)");
        api.sql(move);
        assertSame("moved", next);
        next.execute("UPDATE moved.items SET price = price + 1");
        assertSame("moved", next);
        assertThat(old.rows("SELECT slot_name" + SLOTS + " UNION SELECT pubname FROM pg_publication"))
                .isEmpty();
    }

    @Test
    void aRotatedSecretIsUsedAtOnce() {
        TestDatabase upstream = TestPostgres.shared().newDatabase();
        upstream.execute(
                "CREATE ROLE rotated SUPERUSER LOGIN PASSWORD 'first'; CREATE SCHEMA rotated; SET search_path = rotated;"
                        + ITEMS);
        api.sql("CREATE SOURCE rotated FROM POSTGRES '" + upstream.url("rotated", "first") + "' FOR ALL TABLES");
        api.assertSame(upstream, "TABLE rotated.items");

        upstream.execute("""
                ALTER ROLE rotated PASSWORD 'second';
                SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'rotated';
                DELETE FROM rotated.items WHERE id = 1""");
        await().atMost(FreshetProcess.PATIENCE)
                .until(() ->
                        api.sql("TABLE rotated.items").get("notices").toString().contains("password"));

        api.sql("CREATE OR REPLACE SECRET rotated_password AS 'second'");
        api.assertSame(upstream, "TABLE rotated.items");
        assertThat(repairsOf("rotated.items")).isZero();
    }

    private TestDatabase follow(String source) {
        TestDatabase upstream = SharedServer.follow(source, ITEMS);
        api.sql("CREATE MATERIALIZED VIEW " + source + ".total AS " + total(source));
        assertSame(source, upstream);
        return upstream;
    }

    private void assertSame(String source, TestDatabase upstream) {
        api.assertSame(upstream, "SELECT id, price FROM " + source + ".items");
        api.assertSame(upstream, "TABLE " + source + ".total", total(source));
    }

    private static String total(String source) {
        return "SELECT sum(price) AS total FROM " + source + ".items";
    }

    private long repairsOf(String subsource) {
        return api.rows("SELECT * FROM freshet.commands WHERE who = 'repair'", Map.of()).stream()
                .filter(command -> command.toString().contains(subsource))
                .count();
    }
}
