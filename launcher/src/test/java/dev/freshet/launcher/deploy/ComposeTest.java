package dev.freshet.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What can be checked of the Compose file without an engine. {@link DashboardsTest} runs its Prometheus settings. */
class ComposeTest {
    private static Tool config(String adminToken) {
        Map<String, String> variables = Map.of(
                "STORE_PASSWORD", "a",
                "FRESHET_SECRET_KEY", "b",
                "FRESHET_ADMIN_TOKEN", adminToken,
                "FRESHET_METRICS_TOKEN", "c",
                "GRAFANA_PASSWORD", "d");
        return Tool.run(variables, "docker-compose", "--file=deploy/compose.yaml", "config", "--format=json");
    }

    @Test
    void itsFilesExistAndItsPortsAreOnLoopback() {
        JsonNode services = JsonMapper.shared().readTree(config("token").ok()).get("services");

        assertThat(services.propertyNames()).containsExactlyInAnyOrder("freshet", "store", "prometheus", "grafana");
        assertThat(Path.of(services.at("/freshet/build/context").asString(), "Dockerfile"))
                .exists();
        assertThat(services.findValues("volumes").stream().flatMap(JsonNode::valueStream))
                .filteredOn(mount -> mount.get("type").asString().equals("bind"))
                .hasSize(5)
                .allSatisfy(mount ->
                        assertThat(Path.of(mount.get("source").asString())).exists());
        assertThat(services.findValuesAsString("host_ip"))
                .hasSameSizeAs(services.findValues("published"))
                .containsOnly("127.0.0.1");
    }

    @Test
    void thereIsNoDefaultToken() {
        assertThat(config("").refusal()).contains("FRESHET_ADMIN_TOKEN", "deploy/.env");
    }
}
