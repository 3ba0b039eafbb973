package dev.freshet.testkit.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** A broker that is its own controller, in a JVM of its own, on loopback and with its data in a temporary folder. */
final class LocalBroker implements AutoCloseable {
    static final String PLAIN = "PLAINTEXT";

    private static final String CONTROLLER = "CONTROLLER";
    private static final String HOST = "127.0.0.1";
    private static final String LOGGING = """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%d %m%n</pattern></encoder></appender>
              <root level="warn"><appender-ref ref="out"/></root>
            </configuration>
            """;

    private final Path folder;
    private final String clusterId = Uuid.randomUuid().toString();
    private final Map<String, Integer> ports = new HashMap<>();
    private @Nullable Process process;

    /** @param listeners the security protocol of each further listener, by its name */
    LocalBroker(Map<String, String> settings, Map<String, String> listeners) {
        Map<String, String> protocols = new HashMap<>(listeners);
        protocols.putAll(Map.of(PLAIN, PLAIN, CONTROLLER, PLAIN));
        try {
            folder = Folders.createTemporary("freshet-kafka-");
            for (String listener : protocols.keySet()) {
                ports.put(listener, freePort());
            }
            configure(settings, protocols);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String address(String listener) {
        return HOST + ":" + port(listener);
    }

    int port(String listener) {
        return requireNonNull(ports.get(listener), listener);
    }

    synchronized void start() {
        try {
            Process started = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                            "-cp",
                            System.getProperty("java.class.path"),
                            BrokerMain.class.getName(),
                            folder.resolve("server.properties").toString(),
                            clusterId)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
            process = started;
            await().atMost(Duration.ofMinutes(3)).until(() -> !started.isAlive() || listens());
            if (!started.isAlive()) {
                throw new IllegalStateException("Kafka did not start:\n" + Files.readString(folder.resolve("log")));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    @Override
    public void close() {
        kill();
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void configure(Map<String, String> settings, Map<String, String> protocols) throws IOException {
        Properties all = new Properties();
        all.put("process.roles", "broker,controller");
        all.put("node.id", "1");
        all.put("controller.quorum.voters", "1@" + address(CONTROLLER));
        all.put("controller.listener.names", CONTROLLER);
        all.put("inter.broker.listener.name", PLAIN);
        all.put("listeners", list(ports.keySet().stream().map(name -> name + "://" + address(name))));
        all.put(
                "listener.security.protocol.map",
                list(protocols.entrySet().stream().map(entry -> entry.getKey() + ":" + entry.getValue())));
        all.put("log.dirs", folder.resolve("data").toString());
        // After a kill, the broker cannot register again until its old session has run out.
        all.put("broker.heartbeat.interval.ms", "200");
        all.put("broker.session.timeout.ms", "6000");
        all.putAll(settings);
        // The broker reads Latin-1, which is what properties write to a stream.
        try (OutputStream file = Files.newOutputStream(folder.resolve("server.properties"))) {
            all.store(file, null);
        }
        Files.writeString(folder.resolve("logback.xml"), LOGGING);
    }

    private static String list(Stream<String> items) {
        return items.collect(joining(","));
    }

    private int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return ports.containsValue(free.getLocalPort()) ? freePort() : free.getLocalPort();
        }
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(PLAIN))) {
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}
