package dev.freshet.launcher.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** A source of the shared broker in the shared server, and a schema of the same name for its subsources. */
record Bus(String name) {
    static final TestKafka KAFKA = TestKafka.shared();
    static final Api API = SharedServer.api();

    private static final Map<String, String> UPSTREAM = Map.of("consistency", "upstream");

    static Bus create(String name) {
        API.sql("CREATE SCHEMA " + name + "; CREATE SOURCE " + name + " FROM KAFKA '" + KAFKA.address() + "'");
        return new Bus(name);
    }

    /** Makes a subsource, and returns its name. */
    String follow(String subsource, String options, String columns, KafkaTopic topic) {
        API.sql("CREATE SUBSOURCE %s.%s %s AS SELECT %s FROM %s.%s"
                .formatted(
                        name,
                        subsource,
                        options.isEmpty() ? "" : "WITH (" + options + ")",
                        columns,
                        name,
                        topic.name()));
        return name + "." + subsource;
    }

    /** The rows of a relation once all has arrived, each as its values with bars between them. */
    static List<String> rows(String relation) {
        return API.rows("SELECT * FROM " + relation, UPSTREAM).stream()
                .map(row -> String.join("|", row))
                .toList();
    }

    /** Why a read of a relation fails once all has arrived. */
    static String rowError(String relation) {
        JsonNode problem = API.post("SELECT * FROM " + relation, UPSTREAM).json();
        assertThat(problem.path("code").asString()).as(problem.toString()).isEqualTo("invalid_value");
        return problem.get("detail").asString();
    }

    /** Each difference that VERIFY finds, and its key. */
    static List<String> differences(String subsource) {
        return API.rows("VERIFY SUBSOURCE " + subsource, Map.of()).stream()
                .map(row -> row.get(0) + " " + row.get(1))
                .toList();
    }

    void alter(String how) {
        API.sql("ALTER SOURCE " + name + " " + how);
    }

    void whilePaused(Runnable work) {
        API.pause(name);
        work.run();
        alter("RESUME");
    }

    /** Waits until the source is failing, and says why. */
    String awaitFailure() {
        String query = "SELECT error FROM freshet.sources WHERE status = 'failing' AND name = '" + name + "'";
        return eventually()
                .until(() -> API.rows(query, Map.of()), rows -> !rows.isEmpty())
                .get(0)
                .get(0);
    }

    static ConditionFactory eventually() {
        return await().pollInterval(Duration.ofMillis(50)).atMost(FreshetProcess.PATIENCE);
    }
}
