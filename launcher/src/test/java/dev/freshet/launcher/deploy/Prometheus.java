package dev.freshet.launcher.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.Programs;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real Prometheus with the Compose file's settings, which scrapes a port on loopback every second. */
final class Prometheus implements AutoCloseable {
    private final Api api = new Api(Workspace.freePort());
    private final Process process;

    Prometheus(Path folder, int target) throws IOException {
        Path log = folder.resolve("prometheus.log");
        String settings = Files.readString(Tool.ROOT.resolve("deploy/prometheus.yaml"))
                .replace("15s", "1s")
                .replace("freshet:7480", "127.0.0.1:" + target)
                .replace(
                        "/etc/prometheus",
                        Tool.ROOT.resolve(Release.CHART + "/rules").toString())
                .replace("/run/secrets", folder.toString());
        Files.writeString(folder.resolve("metrics-token"), "a-test-token-for-metrics");
        process = new ProcessBuilder(
                        Programs.require("prometheus").toString(),
                        "--config.file=" + Files.writeString(folder.resolve("prometheus.yaml"), settings),
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + api.port())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(log).contains("Server is ready"));
        if (!process.isAlive()) {
            throw new AssertionError(Files.readString(log));
        }
    }

    /** The values of an expression now, without NaN, which Grafana shows as no data. */
    List<Double> values(String expression) {
        return query(expression)
                .map(sample -> sample.at("/value/1").asString())
                .filter(value -> !value.equals("NaN"))
                .map(value -> Double.valueOf(value.replace("Inf", "Infinity")))
                .toList();
    }

    List<String> labels(String expression, String label) {
        return query(expression)
                .flatMap(sample -> sample.get("metric").path(label).stringValueOpt().stream())
                .distinct()
                .toList();
    }

    List<JsonNode> rules() {
        return api.get("/api/v1/rules")
                .ok()
                .at("/data/groups/0/rules")
                .valueStream()
                .toList();
    }

    private Stream<JsonNode> query(String expression) {
        return api.get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                .ok()
                .at("/data/result")
                .valueStream();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
