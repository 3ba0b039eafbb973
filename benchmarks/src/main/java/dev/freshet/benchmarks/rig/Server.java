package dev.freshet.benchmarks.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import dev.freshet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** {@code freshet serve} with its default settings, or the command in {@code FRESHET}. */
public final class Server implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final double TICKS_PER_SECOND = 100;
    private static final JsonMapper JSON = JsonMapper.shared();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path folder = Folders.createTemporary("freshet-benchmark-");
    private final Map<String, Process> processes = new LinkedHashMap<>();
    private final Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final int port = freePort();

    /** All services in one process, with any further options of {@code serve}. */
    public Server(String... options) throws IOException {
        this(Map.of(), List.of(options));
    }

    private Server(Map<String, String> variables, List<String> options) throws IOException {
        this.variables.putAll(variables);
        start("all", port, options);
        awaitReady("all", port);
    }

    /** All services in one process, with JVM flags that come after those in {@code JAVA_OPTS}. */
    public static Server withJavaOptions(String flags) throws IOException {
        return new Server(Map.of("JAVA_OPTS", System.getenv().getOrDefault("JAVA_OPTS", "") + " " + flags), List.of());
    }

    /** Each service in a process of its own, so that its cost can be told apart. Requests go to the query service. */
    public Server(TestDatabase store) throws IOException {
        Map<String, Integer> ports =
                Map.of("query", port, "catalog", freePort(), "ingest", freePort(), "transform", freePort());
        List<String> options = List.of(
                "--store",
                store.url(),
                "--secret-key",
                UUID.randomUUID().toString(),
                "--catalog-url",
                address(Objects.requireNonNull(ports.get("catalog"))),
                "--ingest-url",
                address(Objects.requireNonNull(ports.get("ingest"))));
        for (Map.Entry<String, Integer> role : ports.entrySet()) {
            start(role.getKey(), role.getValue(), options);
        }
        ports.forEach(this::awaitReady);
    }

    public int port() {
        return port;
    }

    /** All that a role's process has used so far, with its garbage collector and compiler. */
    public double cpuSeconds(String role) {
        return Objects.requireNonNull(processes.get(role))
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos()
                / 1e9;
    }

    /** Likewise for the embedded PostgreSQL, with those of its processes that have ended. It needs Linux. */
    public double storeCpuSeconds() {
        return whole().descendants().mapToLong(Server::ticksWithChildren).sum() / TICKS_PER_SECOND;
    }

    /** The bytes of the objects that a full collection leaves in the heap of the one process. */
    public long liveHeapBytes() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process histogram = new ProcessBuilder(jcmd.toString(), "" + whole().pid(), "GC.class_histogram").start();
        try (BufferedReader lines = histogram.inputReader()) {
            String total = lines.lines()
                    .filter(line -> line.startsWith("Total"))
                    .findAny()
                    .orElseThrow();
            return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
        }
    }

    /** Ends the one process as a crash would. */
    public void kill() {
        whole().destroyForcibly().onExit().join();
    }

    /** Starts it again after {@link #kill}, and waits until it is ready. */
    public void restart() throws IOException {
        processes.put("all", Objects.requireNonNull(commands.get("all")).start());
        awaitReady("all", port);
    }

    /** Waits until a relation can be read, without reading it. */
    public void awaitFilled(String schema, String name) {
        await().atMost(PATIENCE)
                .until(() -> sql("SELECT status FROM freshet.relations WHERE schema = '%s' AND name = '%s'"
                                .formatted(schema, name))
                        .equals(List.of(List.of("ready"))));
    }

    public List<List<@Nullable String>> sql(String statement) {
        return post(statement, "latest");
    }

    /** Runs a query whose one parameter is a key. */
    public List<List<@Nullable String>> lookUp(String query, int key) {
        return post(query, "latest", key);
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
                .filter(line -> (line.startsWith(name + "{") || line.startsWith(name + " ")) && line.contains(labels))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException("there is no series " + name + " with " + labels));
    }

    @Override
    public void close() throws IOException {
        processes.values().forEach(Process::destroy);
        processes.values().forEach(process -> process.onExit().join());
        Folders.delete(folder);
    }

    private Process whole() {
        return Objects.requireNonNull(processes.get("all"));
    }

    private void start(String role, int rolePort, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getenv().getOrDefault("FRESHET", "benchmarks/freshet"),
                "serve",
                "--role",
                role,
                "--data-dir",
                folder.resolve(role).toString(),
                "--port",
                "" + rolePort));
        command.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(role + ".log").toFile());
        // Spring would take it for the root of all the server's settings.
        builder.environment().remove("FRESHET");
        builder.environment().putAll(variables);
        commands.put(role, builder);
        processes.put(role, builder.start());
    }

    private void awaitReady(String role, int rolePort) {
        await().atMost(PATIENCE)
                .failFast(
                        "the server ended; see " + folder.resolve(role + ".log"),
                        () -> !Objects.requireNonNull(processes.get(role)).isAlive())
                .ignoreExceptions()
                .until(() ->
                        !send(request(rolePort, "/actuator/health/readiness")).isEmpty());
    }

    private List<List<@Nullable String>> post(String sql, String consistency, Object... parameters) {
        String body = JSON.writeValueAsString(Map.of(
                "sql",
                sql,
                "params",
                List.of(parameters),
                "consistency",
                consistency,
                "format",
                "text",
                "timeoutSeconds",
                PATIENCE.toSeconds()));
        String answer = send(request(port, "/v1/sql")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
        return JSON.convertValue(JSON.readTree(answer).get("rows"), new TypeReference<>() {});
    }

    private String get(String path) {
        return send(request(port, path));
    }

    private static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create(address(port) + path));
    }

    private static String address(int port) {
        return "http://127.0.0.1:" + port;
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

    private static long ticksWithChildren(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc", "" + process.pid(), "stat"));
            // After the name come 11 other fields, and then utime, stime, cutime and cstime.
            return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                    .skip(11)
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .sum();
        } catch (IOException e) {
            if (process.isAlive()) {
                throw new UncheckedIOException(e);
            }
            return 0;
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
