package dev.freshet.testkit.flink;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A session cluster on loopback: a JobManager and two TaskManagers, each in a JVM of its own. Those have only Flink on
 * their class path, so a job must bring all that it needs.
 */
public final class TestFlink implements AutoCloseable {
    public static final int TASK_MANAGERS = 2;

    /** Flink's own jars and their libraries, and a logger. */
    private static final Pattern JARS = Pattern.compile(
            "(flink|commons|kryo|minlog|objenesis|reflectasm|javassist|snakeyaml-engine|RoaringBitmap|async-profiler|jsr305|slf4j-api|logback)-.*\\.jar");

    private static final String LOGGING = """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%d %p %m%n</pattern></encoder></appender>
              <root level="info"><appender-ref ref="out"/></root>
            </configuration>
            """;

    /**
     * Timings are short, so that a killed process is missed soon. A fetch of metrics that meets a killed TaskManager
     * holds up all later ones for {@code web.timeout}.
     */
    private static final String SETTINGS = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: %d
            jobmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            security.delegation.tokens.enabled: false
            heartbeat.interval: 1s
            heartbeat.timeout: 2min
            pekko.ask.timeout: 1min
            web.timeout: 45s
            web.refresh-interval: 200ms
            metrics.fetcher.update-interval: 200ms
            cluster.registration.max-timeout: 1s
            cluster.registration.error-delay: 500ms
            slot.idle.timeout: 1s
            taskmanager.numberOfTaskSlots: %d
            taskmanager.load-balance.mode: SLOTS
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 896m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.network.min: 256m
            taskmanager.memory.network.max: 256m
            taskmanager.memory.managed.size: 0m
            taskmanager.memory.jvm-metaspace.size: 1g
            taskmanager.memory.jvm-overhead.min: 256m
            taskmanager.memory.jvm-overhead.max: 256m
            """;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<String, Process> processes = new HashMap<>();
    private final Path folder;
    private final int restPort;

    /** Starts it, without waiting. The ports must stay free while the JobManager is away. */
    public TestFlink(int restPort, int rpcPort, int slotsEach) {
        this.restPort = restPort;
        try {
            folder = Folders.createTemporary("freshet-flink-");
            Files.writeString(folder.resolve("config.yaml"), SETTINGS.formatted(rpcPort, restPort, slotsEach));
            Files.writeString(folder.resolve("logback.xml"), LOGGING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        startJobManager();
        IntStream.range(0, TASK_MANAGERS).forEach(this::startTaskManager);
    }

    public String url() {
        return "http://127.0.0.1:" + restPort;
    }

    public void awaitReady() {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(300))
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(() -> {
                    if (!processes.values().stream().allMatch(Process::isAlive)) {
                        throw new IllegalStateException("Flink did not start:\n" + logs());
                    }
                    return call("GET", "/overview").contains("\"taskmanagers\":" + TASK_MANAGERS);
                });
    }

    /** The body of an answer of its REST API. */
    public String call(String method, String path) {
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url() + path))
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public void startJobManager() {
        start(FlinkMain.JOB_MANAGER);
    }

    public void killJobManager() {
        kill(FlinkMain.JOB_MANAGER);
    }

    public void startTaskManager(int number) {
        start(taskManager(number));
    }

    public void killTaskManager(int number) {
        kill(taskManager(number));
    }

    /** How many jobs' classes a TaskManager still has after a full collection. */
    public long loadedJobs(int taskManager) throws IOException {
        long process = processId(taskManager);
        diagnose(process, "GC.run");
        return diagnose(process, "VM.classloader_stats")
                .lines()
                .filter(line -> line.contains("ChildFirstClassLoader"))
                .count();
    }

    /** Flink starts these from a task as it needs them, up to one for each slot. Each keeps that task's class loader. */
    public long networkThreads(int taskManager) throws IOException {
        return diagnose(processId(taskManager), "Thread.print")
                .lines()
                .filter(line -> line.startsWith("\"Flink Netty Client"))
                .count();
    }

    private long processId(int taskManager) {
        return requireNonNull(processes.get(taskManager(taskManager))).pid();
    }

    private static String diagnose(long process, String command) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (InputStream output = new ProcessBuilder(jcmd, Long.toString(process), command)
                .start()
                .getInputStream()) {
            return new String(output.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** All that its processes have printed. */
    public String logs() {
        StringBuilder all = new StringBuilder();
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, "*.log")) {
            for (Path log : logs) {
                all.append("--- ").append(log.getFileName()).append('\n');
                all.append(new String(Files.readAllBytes(log), StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return all.toString();
    }

    @Override
    public void close() {
        List.copyOf(processes.keySet()).forEach(this::kill);
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String taskManager(int number) {
        return "taskmanager-" + number;
    }

    private void start(String name) {
        try {
            processes.put(
                    name,
                    new ProcessBuilder(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-Xmx1g",
                                    "-XX:+UseSerialGC",
                                    "-XX:SoftRefLRUPolicyMSPerMB=0",
                                    "-XX:TieredStopAtLevel=1",
                                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                                    "-Djava.io.tmpdir=" + folder,
                                    "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                                    "-cp",
                                    classPath(),
                                    FlinkMain.class.getName(),
                                    name,
                                    folder.toString())
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                    folder.resolve(name + ".log").toFile()))
                            .start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void kill(String name) {
        requireNonNull(processes.remove(name), name).destroyForcibly().onExit().join();
    }

    private static String classPath() {
        Path own = Path.of(URI.create(FlinkMain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        return Stream.concat(
                        Stream.of(own.toString()),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry ->
                                        JARS.matcher(new File(entry).getName()).matches()))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
