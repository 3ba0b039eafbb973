package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HttpInterfaceTest {
    private final Api api = SharedServer.api();

    @Test
    void servesMetricsAndItsDescriptionButNoInternalRoute() {
        assertThat(api.get("/actuator/health/liveness").status()).isEqualTo(200);
        assertThat(api.get("/actuator/prometheus").body()).contains("jvm_memory_used_bytes");
        assertThat(api.get("/v1/openapi.json").ok().get("paths").propertyNames())
                .contains("/v1/sql")
                .allMatch(path -> path.startsWith("/v1/"));
        assertThat(api.get("/internal/v1/catalog/execute").status()).isEqualTo(404);
    }

    @Test
    void aViewFollowsEveryKindOfChange() {
        String totals = "SELECT team, count(*) AS players, min(score) AS low FROM changes.player GROUP BY team";
        TestDatabase upstream = SharedServer.follow("changes", """
                CREATE TABLE player (id int PRIMARY KEY, team text, score int);
                INSERT INTO player VALUES (1, 'red', 5), (2, 'red', 7), (3, NULL, NULL);
                """);
        api.sql("CREATE MATERIALIZED VIEW changes.totals AS " + totals);

        for (String change : new String[] {
            "INSERT INTO changes.player VALUES (4, 'blue', 1)",
            "UPDATE changes.player SET id = 9, team = 'blue' WHERE id = 1",
            "DELETE FROM changes.player WHERE score = 1",
            "TRUNCATE changes.player"
        }) {
            upstream.execute(change);
            api.assertSame(upstream, "SELECT * FROM changes.totals", totals);
        }
    }

    @Test
    void aSourcesPasswordIsNeverShown() {
        TestDatabase upstream = SharedServer.follow("hidden", "CREATE TABLE t (id int PRIMARY KEY)");

        for (String query : new String[] {
            "SHOW CREATE SOURCE hidden", "SELECT * FROM freshet.sources", "SELECT * FROM freshet.commands"
        }) {
            assertThat(api.post(query, Map.of()).ok().toString())
                    .contains("hidden")
                    .doesNotContain(upstream.password());
        }
    }
}
