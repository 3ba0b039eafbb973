package dev.freshet.testkit;

import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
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
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A real S3 server, SeaweedFS, on loopback. Without {@code weed} on the PATH, a test that asks for one is skipped, or fails
 * if {@code CI=true}. Objects are looked at and changed through its file interface, and so not by the client under test.
 */
public final class TestS3 {
    public static final String REGION = "us-east-1";
    public static final String ACCESS_KEY = "writer";
    public static final String READ_ONLY_ACCESS_KEY = "reader";

    private static final String HOST = "127.0.0.1";
    private static final String BUCKET = "blobs";
    private static final Pattern LISTED = Pattern.compile("\"FullPath\":\"[^\"]*/([^\"/]+)\"");

    private static final List<String> SERVERS = List.of("master", "volume", "filer", "s3");

    /** Each of its servers also listens this far above its port. */
    private static final int GRPC_OFFSET = 10_000;

    private static @Nullable TestS3 shared;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String secretKey = UUID.randomUUID().toString();
    private final Path folder;
    private final Process tether;
    private final int[] ports;
    private final int filerPort;
    private final int port;

    private TestS3(Path weed) throws IOException {
        ports = IntStream.generate(() -> ThreadLocalRandom.current().nextInt(2_000, GRPC_OFFSET))
                .distinct()
                .filter(each -> isFree(each) && isFree(each + GRPC_OFFSET))
                .limit(SERVERS.size())
                .toArray();
        filerPort = ports[2];
        port = ports[3];
        folder = Folders.createTemporary("freshet-s3-");
        Path identities = Files.writeString(
                folder.resolve("s3.json"), """
                {"identities": [
                  {"name": "%1$s", "credentials": [{"accessKey": "%1$s", "secretKey": "%3$s"}], "actions": ["List", "Read", "Write"]},
                  {"name": "%2$s", "credentials": [{"accessKey": "%2$s", "secretKey": "%3$s"}], "actions": ["List", "Read"]}]}
                """.formatted(ACCESS_KEY, READ_ONLY_ACCESS_KEY, secretKey));
        ProcessBuilder builder = new ProcessBuilder(Programs.tethered(List.of(
                        weed.toString(),
                        "server",
                        "-dir=" + folder,
                        "-ip=" + HOST,
                        "-ip.bind=" + HOST,
                        "-master.telemetry=false",
                        "-master.peers=none",
                        "-master.port=" + ports[0],
                        "-master.volumeSizeLimitMB=64",
                        "-volume.port=" + ports[1],
                        "-volume.max=64",
                        "-volume.minFreeSpace=100MiB",
                        "-filer.port=" + filerPort,
                        "-filer.localSocket=" + folder.resolve("filer.sock"),
                        "-s3",
                        "-s3.port=" + port,
                        "-s3.port.iceberg=0",
                        "-s3.localSocket=" + folder.resolve("s3.sock"),
                        "-s3.config=" + identities)))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_") || name.startsWith("WEED_"));
        tether = builder.start();
    }

    /** This JVM's one server, which stops when the JVM does. */
    public static synchronized TestS3 shared() {
        if (shared == null) {
            try {
                TestS3 started = new TestS3(Programs.require("weed"));
                Runtime.getRuntime().addShutdownHook(new Thread(started::stop, "stop-test-s3"));
                started.awaitReady();
                shared = started;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return "http://" + HOST + ":" + port;
    }

    /** Of both access keys. */
    public String secretKey() {
        return secretKey;
    }

    /** An {@code s3://} URL with nothing under it yet. */
    public String newPrefix() {
        return "s3://" + BUCKET + "/tests/" + UUID.randomUUID();
    }

    /** The names of the objects and folders directly under an {@code s3://} URL. */
    public List<String> list(String url) {
        String listing = send(file(url + "/?limit=100000").header("Accept", "application/json"))
                .body();
        return LISTED.matcher(listing).results().map(entry -> entry.group(1)).toList();
    }

    public void put(String url, String content) {
        require(send(file(url).PUT(HttpRequest.BodyPublishers.ofString(content))));
    }

    public void delete(String url) {
        require(send(file(url).DELETE()));
    }

    private void awaitReady() throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .ignoreException(UncheckedIOException.class)
                .until(() -> !tether.isAlive() || (status(endpoint() + "/healthz") == 200 && makesBucket()));
        if (!tether.isAlive()) {
            throw new IllegalStateException("weed did not start:\n" + Files.readString(folder.resolve("log")));
        }
    }

    private int status(String url) {
        return send(HttpRequest.newBuilder(URI.create(url))).statusCode();
    }

    /** The first file makes the bucket, and succeeds once there is a volume to hold it. */
    private boolean makesBucket() {
        return send(file("s3://" + BUCKET + "/ready").PUT(HttpRequest.BodyPublishers.ofString("yes")))
                        .statusCode()
                < 300;
    }

    private HttpRequest.Builder file(String url) {
        return HttpRequest.newBuilder(
                URI.create(url.replace("s3://", "http://" + HOST + ":" + filerPort + "/buckets/")));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return http.send(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static void require(HttpResponse<String> response) {
        if (response.statusCode() >= 300) {
            throw new IllegalStateException(response + ": " + response.body());
        }
    }

    private void stop() {
        try {
            tether.getOutputStream().close();
            tether.onExit().join();
            Folders.delete(folder);
            for (int server = 0; server < ports.length; server++) {
                // It makes these wherever its data is.
                Files.deleteIfExists(Path.of(
                        "/tmp/seaweedfs-" + SERVERS.get(server) + "-grpc-" + (ports[server] + GRPC_OFFSET) + ".sock"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
