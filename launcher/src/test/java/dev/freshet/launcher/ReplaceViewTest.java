package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReplaceViewTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Api api = SharedServer.api();

    @Test
    void dependentsSwitchTogetherUnderReadersAndWriters() {
        TestDatabase upstream = stack("swapped");
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong lastRead = new AtomicLong();
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                upstream.execute("UPDATE swapped.items SET price = price + 1 WHERE id = 2");
                JsonNode answer = api.sql("""
    SELECT t.total, (b.amount / i.price)::bigint * s.total
    FROM swapped.top t, swapped.base b, swapped.items i, (SELECT sum(price) AS total FROM swapped.items) s
    WHERE b.id = 1 AND i.id = 1""");
                JsonNode row = answer.get("rows").get(0);
                assertThat(row.get(0)).isEqualTo(row.get(1));
                assertThat(answer.get("time").asLong()).isGreaterThanOrEqualTo(lastRead.get());
                lastRead.set(answer.get("time").asLong());
            }
        });

        for (int factor = 2; factor <= 6; factor++) {
            String columns =
                    factor % 2 == 0 ? "price::bigint * %d AS amount, 'new' AS note, id" : "id, price * %d AS amount";
            long time = replaceBase("swapped", columns.formatted(factor));
            assertThat(api.rows("SELECT amount FROM swapped.middle WHERE id = 1", Map.of()))
                    .containsExactly(List.of(factor + "0"));
            await().atMost(PATIENCE).until(() -> lastRead.get() >= time || traffic.isDone());
        }
        done.set(true);
        traffic.join();

        api.assertSame(upstream, "TABLE swapped.top", "SELECT sum(price::bigint * 6) AS total FROM swapped.items");
        assertThat(api.rows("SELECT name FROM freshet.relations WHERE schema = 'swapped' ORDER BY 1", Map.of()))
                .map(row -> row.get(0))
                .containsExactly("base", "items", "middle", "top");
    }

    @Test
    void thePastKeepsItsMeaningUntilTheViewIsDropped() {
        stack("past");
        String since = "SELECT since FROM freshet.relations WHERE schema = 'past' AND name = 'top'";
        long first = api.sql("TABLE past.top").get("time").asLong();
        long time = api.sql("""
    CREATE OR REPLACE MATERIALIZED VIEW past.base AS SELECT 1 AS id, 7 AS amount;
    DROP SUBSOURCE past.items""").get("time").asLong();

        // The subsource goes once the old views have finished, and they are read without it.
        await().atMost(PATIENCE)
                .until(() -> api.post("TABLE past.items", Map.of("asOf", first)).status() == 410);
        assertThat(api.rows("TABLE past.top", Map.of("asOf", time - 1))).containsExactly(List.of("30"));
        assertThat(api.rows("TABLE past.top", Map.of("asOf", time))).containsExactly(List.of("7"));
        assertThat(Long.parseLong(api.rows(since, Map.of()).get(0).get(0))).isLessThanOrEqualTo(first);

        api.sql("DROP MATERIALIZED VIEW past.base CASCADE");
        await().atMost(PATIENCE)
                .until(() ->
                        api.post("TABLE past.top", Map.of("asOf", time - 1)).status() == 410);
    }

    @Test
    void aRefusalOrATimeoutChangesNothing() {
        TestDatabase upstream = stack("kept");
        Api.Response refused =
                api.post("CREATE OR REPLACE MATERIALIZED VIEW kept.base AS SELECT id FROM kept.items", Map.of());
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.body()).contains("kept.top", "amount");

        api.pause("kept");
        // No mirror has this column, so a subsource that reads it must wait for upstream.
        upstream.execute("ALTER TABLE kept.items ADD COLUMN note text");
        String ontoNewSubsource = """
    CREATE SUBSOURCE kept.again AS SELECT * FROM kept.kept.items;
    CREATE OR REPLACE MATERIALIZED VIEW kept.base AS SELECT id, -price AS amount FROM kept.again""";
        Api.Response late = api.post(ontoNewSubsource, Map.of("timeoutSeconds", 3));
        assertThat(late.status()).as(late.body()).isEqualTo(504);
        assertThat(late.body()).contains("nothing was changed");
        assertThat(api.rows("TABLE kept.top", Map.of())).containsExactly(List.of("30"));

        api.sql("ALTER SOURCE kept RESUME");
        api.sql(ontoNewSubsource);
        api.assertSame(upstream, "TABLE kept.top", "SELECT sum(-price) AS total FROM kept.items");
    }

    private long replaceBase(String schema, String columns) {
        return api.sql("CREATE OR REPLACE MATERIALIZED VIEW %1$s.base AS SELECT %2$s FROM %1$s.items"
                        .formatted(schema, columns))
                .get("time")
                .asLong();
    }

    /** A table under three levels of views. */
    private TestDatabase stack(String schema) {
        TestDatabase upstream = SharedServer.follow(
                schema,
                "CREATE TABLE items (id int PRIMARY KEY, price int); INSERT INTO items VALUES (1, 10), (2, 20)");
        replaceBase(schema, "id, price AS amount");
        api.sql("""
    CREATE MATERIALIZED VIEW %1$s.middle AS SELECT * FROM %1$s.base;
    CREATE INDEX ON %1$s.middle (id);
    CREATE MATERIALIZED VIEW %1$s.top AS SELECT sum(amount) AS total FROM %1$s.middle""".formatted(schema));
        api.sql("TABLE " + schema + ".top");
        return upstream;
    }
}
