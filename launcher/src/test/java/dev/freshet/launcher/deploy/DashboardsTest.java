package dev.freshet.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Churn;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Prometheus scrapes a server at work, and is asked all that the dashboards and the alerts ask. */
@Tag("long")
class DashboardsTest {
    private static final Pattern VARIABLE = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    private static final Pattern METRIC = Pattern.compile("(\\w+)\\{");

    private static Api api;
    private static Churn churn;
    private static Prometheus prometheus;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        api = SharedServer.api();
        prometheus = new Prometheus(folder, api.port());
        churn = new Churn("watched");
        api.sql("CREATE MATERIALIZED VIEW watched.top AS SELECT kind, max(price) FROM watched.item GROUP BY kind");
    }

    @AfterAll
    static void stop() {
        if (prometheus != null) {
            prometheus.close();
        }
    }

    @Test
    void everyPanelAndVariableHasData() throws IOException {
        List<JsonNode> dashboards;
        try (Stream<Path> files = Files.list(Tool.ROOT.resolve(Release.CHART + "/dashboards"))) {
            dashboards = files.map(JsonMapper.shared()::readTree).toList();
        }
        assertThat(dashboards).hasSize(2);

        for (JsonNode dashboard : dashboards) {
            Map<String, String> variables = new HashMap<>(Map.of("$__rate_interval", "1m"));
            for (JsonNode variable : dashboard.at("/templating/list")) {
                Matcher query = VARIABLE.matcher(variable.get("query").asString());
                if (query.matches()) {
                    Supplier<List<String>> choices =
                            () -> prometheus.labels(fill(query.group(1), variables), query.group(2));
                    underLoad(() -> assertThat(choices.get()).as(query.group()).isNotEmpty());
                    variables.put(
                            "$" + variable.get("name").asString(),
                            variable.path("allValue").asString(choices.get().get(0)));
                }
            }
            List<String> queries = dashboard.findValuesAsString("expr").stream()
                    .map(query -> fill(query, variables))
                    .toList();
            assertThat(queries).isNotEmpty();
            underLoad(() -> assertThat(queries.stream()
                            .filter(query -> prometheus.values(query).isEmpty()))
                    .as("queries with no data")
                    .isEmpty());
        }
    }

    @Test
    void everyRuleEvaluatesAndNamesOnlyMetricsThatExist() {
        underLoad(() -> assertThat(prometheus.rules()).isNotEmpty().allSatisfy(rule -> {
            assertThat(rule.get("health").asString()).as(rule.toString()).isEqualTo("ok");
            assertThat(METRIC.matcher(rule.get("query").asString()).results().map(found -> found.group(1)))
                    .isNotEmpty()
                    .allSatisfy(metric ->
                            assertThat(prometheus.values(metric)).as(metric).isNotEmpty());
        }));
    }

    @Test
    void theFiguresAreThoseOfWhatHappenedAndGoWithTheirRelations() {
        TestDatabase upstream = SharedServer.follow("counted", "CREATE TABLE t (id int PRIMARY KEY, code text)");
        api.sql("""
                CREATE SUBSOURCE counted.typed AS SELECT id, code::int AS code FROM counted.counted.t;
                CREATE MATERIALIZED VIEW counted.total AS SELECT count(*) FROM counted.t""");
        api.caughtUp("counted.total, counted.typed");
        String alerted = "ALERTS{alertname='FreshetRelationInError', relation=~'counted.*'}";

        upstream.execute("INSERT INTO counted.t VALUES (1, '1'), (2, '2'), (3, 'three')");
        awaitValues(Map.of(
                "freshet_ingest_operations_total{source='counted'}",
                3.0,
                "sum(freshet_transform_output_updates_total{source='counted'})",
                6.0,
                "freshet_transform_freshness_seconds_count{source='counted'}",
                1.0,
                "freshet_view_input_updates_total{relation='counted.total'}",
                3.0,
                "freshet_view_output_updates_total{relation='counted.total'}",
                2.0,
                "freshet_view_freshness_seconds_count{relation='counted.total'}",
                1.0,
                "freshet_relation_rows{relation='counted.typed'}",
                2.0,
                "freshet_relation_errors{relation='counted.typed', on_error='fail'}",
                1.0,
                alerted,
                1.0));

        upstream.execute("DELETE FROM counted.t WHERE id = 3");
        api.caughtUp("counted.total");
        api.sql("COMPACT counted.typed");
        awaitValues(Map.of(
                "freshet_relation_errors{relation='counted.typed'}",
                0.0,
                "freshet_relation_compaction_debt_updates{relation='counted.typed'}",
                0.0,
                "absent(" + alerted + ")",
                1.0));

        api.sql("DROP SUBSOURCE counted.typed");
        awaitValues(Map.of("absent({relation='counted.typed'})", 1.0));
        api.sql("DROP SOURCE counted CASCADE");
        awaitValues(Map.of("absent({relation=~'counted.*'})", 1.0, "absent({source='counted'})", 1.0));
    }

    private static void awaitValues(Map<String, Double> expected) {
        eventually(() -> expected.forEach(
                (query, value) -> assertThat(prometheus.values(query)).as(query).containsExactly(value)));
    }

    private static void underLoad(ThrowingRunnable assertion) {
        eventually(() -> {
            churn.commit(3);
            api.caughtUp("watched.top");
            api.get("/v1/relations/watched.item/rows").ok();
            assertThat(api.get("/v1/relations/watched.absent/rows").status()).isEqualTo(404);
            assertion.run();
        });
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(assertion);
    }

    private static String fill(String query, Map<String, String> variables) {
        String filled = query;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            filled = filled.replace(variable.getKey(), variable.getValue());
        }
        return filled;
    }
}
