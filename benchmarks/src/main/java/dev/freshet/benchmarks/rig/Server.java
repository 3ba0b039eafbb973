package dev.freshet.benchmarks.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** {@code ./freshet serve} with its default settings, or the command in {@code FRESHET}. */
public final class Server implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final JsonMapper JSON = JsonMapper.shared();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path folder = Folders.createTemporary("freshet-benchmark-");
    private final int port = freePort();
    private final Process process;

    public Server() throws IOException {
        String command = System.getenv().getOrDefault("FRESHET", "./freshet");
        process = new ProcessBuilder(
                        command, "serve", "--data-dir", folder.resolve("data").toString(), "--port", "" + port)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        await().atMost(PATIENCE)
                .failFast("the server ended; see " + folder.resolve("log"), () -> !process.isAlive())
                .ignoreExceptions()
                .until(() -> !get("/actuator/health/readiness").isEmpty());
    }

    public List<List<@Nullable String>> sql(String statement) {
        return post(statement, "latest");
    }

    /** The answer once everything that upstream has committed has arrived. */
    public List<List<@Nullable String>> fresh(String query) {
        return post(query, "upstream");
    }

    public void checkSame(String query, TestDatabase upstream, String upstreamQuery) {
        assertThat(fresh(query)).as(query).containsExactlyInAnyOrderElementsOf(upstream.rows(upstreamQuery));
    }

    /** The sum of the Prometheus series of this name whose labels contain {@code labels}. */
    public double metric(String name, String labels) {
        return get("/actuator/prometheus")
                .lines()
                .filter(line -> line.startsWith(name + "{") && line.contains(labels))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException("there is no series " + name + " with " + labels));
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        Folders.delete(folder);
    }

    private List<List<@Nullable String>> post(String sql, String consistency) {
        String body = JSON.writeValueAsString(Map.of(
                "sql", sql, "consistency", consistency, "format", "text", "timeoutSeconds", PATIENCE.toSeconds()));
        String answer = send(request("/v1/sql")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
        return JSON.convertValue(JSON.readTree(answer).get("rows"), new TypeReference<>() {});
    }

    private String get(String path) {
        return send(request(path));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private String send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IllegalStateException("HTTP " + response.statusCode() + ": " + response.body());
            }
            return response.body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
