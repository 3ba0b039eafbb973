package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the system relations say of how relations are connected, and of how they have changed. */
class PipelineFactsTest {
    private final Api api = SharedServer.api();

    @Test
    void listsInputsCountsChangesAndRemembersAFailover() {
        TestDatabase upstream = SharedServer.follow(
                "facts",
                "CREATE TABLE codes (id int PRIMARY KEY, code text); INSERT INTO codes VALUES (1, '1'), (2, '2')");
        api.sql("CREATE SUBSOURCE facts.typed AS SELECT id, code::int AS number FROM facts.facts.codes");
        api.caughtUp("facts.typed");
        api.sql("""
                CREATE ALIAS facts.either FOR ANY (facts.typed, facts.codes);
                CREATE MATERIALIZED VIEW facts.counted AS SELECT count(*) FROM facts.either;
                """);
        assertThat(lines("SELECT name, source, input_schema, input FROM freshet.dependencies WHERE schema = 'facts'"))
                .containsExactlyInAnyOrder(
                        "codes facts facts codes",
                        "typed facts facts codes",
                        "either null facts typed",
                        "either null facts codes",
                        "counted null facts either");

        upstream.execute("UPDATE facts.codes SET code = 'two' WHERE id = 2");
        api.caughtUp("facts.codes");
        assertThat(lines("SELECT change_count FROM freshet.relations WHERE schema = 'facts' AND name = 'codes'"))
                .containsExactly("4");
        String history =
                "SELECT who = 'failover', target, serving FROM freshet.alias_history WHERE schema = 'facts' ORDER BY time";
        await().atMost(FreshetProcess.PATIENCE).until(() -> lines(history).size() > 1);
        assertThat(lines(history))
                .containsExactly(
                        "f ANY (facts.typed, facts.codes) facts.typed", "t ANY (facts.typed, facts.codes) facts.codes");
    }

    private List<String> lines(String query) {
        return api.rows(query, Map.of()).stream()
                .map(row -> String.join(" ", row))
                .toList();
    }
}
