package dev.freshet.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Api.Response;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every service in a heap of 160 MB, which must end at its first OutOfMemoryError. The last test stops it. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServerLimitsTest {
    private static final int QUERIES = 24;
    private static final String HELD_LEASES = "SELECT resource FROM freshet.lease";
    private static final String ENDLESS = "SELECT a.id, b.id, c.note FROM items a, items b, items c";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Workspace WORKSPACE = new Workspace();

    private static TestDatabase upstream;
    private static TestDatabase store;
    private static Service server;
    private static Api api;

    @BeforeAll
    static void start() {
        upstream = TestPostgres.shared().newDatabase();
        store = TestPostgres.shared().newDatabase();
        upstream.execute("CREATE TABLE items (id int PRIMARY KEY, note text)");
        upstream.execute("INSERT INTO items SELECT n, repeat(md5(n::text), 30) FROM generate_series(1, 1000) AS n");
        server = WORKSPACE
                .serve(
                        Workspace.freePort(),
                        Map.of(
                                "_JAVA_OPTIONS", "-Xmx160m -XX:+ExitOnOutOfMemoryError",
                                "FRESHET_STORE", store.url(),
                                "FRESHET_LIMITS_QUERIES", "" + QUERIES,
                                "FRESHET_LIMITS_FEEDS", "2",
                                "FRESHET_LIMITS_CLIENT_TIMEOUT", "5",
                                "FRESHET_LIMITS_SHUTDOWN_GRACE", "8"))
                .awaitReady();
        api = server.api();
        api.follow("shop", upstream);
        api.caughtUp("items");
    }

    @AfterAll
    static void stop() {
        WORKSPACE.close();
        upstream.close();
        store.close();
    }

    @BeforeEach
    void awaitQuiet() {
        awaitUnderWay(0);
    }

    @Test
    void aLargeBodyIsRefusedBeforeItIsSent() throws IOException {
        try (Socket socket = announce(1_000_000_000)) {
            assertThat(statusLine(socket)).contains("413");
        }
    }

    @Test
    void aBodyThatStallsIsRefused() throws IOException {
        try (Socket socket = announce(100_000)) {
            assertThat(statusLine(socket)).contains("429");
        }
    }

    @Test
    void whatIsTooDeepOrTooLongIsTooLarge() {
        assertRefused(api.post("SELECT " + "(".repeat(20_000) + "1" + ")".repeat(20_000), Map.of()), 413, "nested");
        assertRefused(api.post("SELECT 1" + " ".repeat(1_000_000), Map.of()), 413, "characters");
        assertRefused(api.post("SELECT 1 IN (" + "1,".repeat(490_000) + "1)", Map.of()), 413, "symbols");
        assertRefused(api.call("POST", "/v1/sql", withParameter("[".repeat(50_000))), 413, "nesting depth");
        assertRefused(api.call("POST", "/v1/sql", withParameter("{},".repeat(1_000_000) + "1")), 413, "Token count");
        assertRefused(api.post("SELECT a.note FROM items a, items b", Map.of()), 413, "x-ndjson");
        assertRefused(api.post("SELECT a.note || b.id FROM items a, items b ORDER BY 1", Map.of()), 413, "memory");
    }

    @Test
    void manyLargeRequestsAtOnceAreAnsweredOrRefused() {
        List<String> bodies = List.of(
                withParameter("\"" + "x".repeat(3_000_000) + "\""),
                withParameter("[" + "{},".repeat(120_000) + "1]"),
                statement("SELECT count(*) FROM items WHERE id IN (" + "1,".repeat(35_000) + "1)"),
                statement("SELECT a.note FROM items a, items b WHERE b.id <= 15"));
        Set<Integer> statuses = new HashSet<>();
        for (String body : bodies) {
            List<CompletableFuture<HttpResponse<Void>>> sent = Stream.generate(
                            () -> HTTP.sendAsync(post(body).build(), HttpResponse.BodyHandlers.discarding()))
                    .limit(16)
                    .toList();

            sent.forEach(each -> statuses.add(each.join().statusCode()));
            awaitUnderWay(0);
        }
        assertThat(statuses).isSubsetOf(200, 413, 429).contains(200, 429);
        api.assertSame(upstream, "SELECT count(*) FROM items");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/x-ndjson", "application/vnd.apache.arrow.stream"})
    void aStreamMayBeLargerThanTheHeap(String type) throws IOException {
        try (InputStream body = open(post(statement("SELECT a.note FROM items a, items b WHERE b.id <= 250"))
                        .header("Accept", type))
                .body()) {
            assertThat(body.transferTo(OutputStream.nullOutputStream())).isGreaterThan(250 * 1000 * 960L);
        }
    }

    @Test
    void clientsThatTakeNothingHoldLittleAndAreCutOff() throws IOException {
        List<InputStream> stalled = Stream.generate(
                        () -> open(post(statement(ENDLESS)).header("Accept", "application/x-ndjson"))
                                .body())
                .limit(4)
                .toList();

        awaitUnderWay(0);

        for (InputStream body : stalled) {
            assertThatThrownBy(() -> body.transferTo(OutputStream.nullOutputStream()))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void oneQueryTooManyIsToldToComeBack() {
        List<CompletableFuture<HttpResponse<String>>> waiting =
                Stream.generate(ServerLimitsTest::waitForever).limit(QUERIES).toList();
        awaitUnderWay(QUERIES);

        assertRefused(api.post("SELECT 1", Map.of()), 429, "24 queries");
        assertRefused(api.get("/v1/relations/items/rows"), 429, "24 queries");

        waiting.forEach(request -> request.cancel(true));
    }

    @Test
    void oneFeedTooManyIsToldToComeBack() throws IOException {
        String feed = "/v1/relations/items/changes?id=eq.1";
        try (InputStream first = open(request(feed)).body();
                InputStream second = open(request(feed)).body()) {
            assertRefused(api.get(feed), 429, "2 feeds");
        }
        await().atMost(FreshetProcess.PATIENCE)
                .until(() -> api.get(feed + "&until=" + api.caughtUp("items") + "&after=" + api.caughtUp("items"))
                                .status()
                        != 429);
    }

    /** The read can finish only if ingest, transform and the clock still work while the server drains. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aStoppingServerLetsReadsFinishAndThenReleasesItsLeases() throws IOException {
        BufferedReader feed = new BufferedReader(new InputStreamReader(
                open(request("/v1/relations/items/changes?id=eq.1")).body(), UTF_8));
        long soon = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().plusSeconds(3));
        CompletableFuture<HttpResponse<String>> finishing = HTTP.sendAsync(
                request("/v1/relations/items/rows?id=eq.1&minTime=" + soon).build(),
                HttpResponse.BodyHandlers.ofString());
        CompletableFuture<HttpResponse<String>> endless = waitForever();
        await().atMost(FreshetProcess.PATIENCE).until(() -> finishing.isDone() || underWay() == 2);

        server.process().handle().destroy();

        assertThat(feed.lines().reduce((earlier, later) -> later).orElseThrow())
                .contains("\"error\"", "the server is stopping");
        assertThat(finishing.join().statusCode()).as(finishing.join().body()).isEqualTo(200);
        assertThat(store.rows(HELD_LEASES)).isNotEmpty();
        assertThat(endless.join().statusCode()).isEqualTo(503);
        assertThat(endless.join().headers().firstValue("Retry-After")).hasValue("1");
        assertThat(server.process().awaitExit()).isEqualTo(143);
        assertThat(store.rows(HELD_LEASES)).isEmpty();
        assertThat(server.process().output()).doesNotContain("ERROR", "have not stopped");
    }

    private static void assertRefused(Response response, int status, String words) {
        assertThat(response.status()).as(response.body()).isEqualTo(status);
        assertThat(response.body()).contains(words);
        assertThat(response.headers().firstValue("Retry-After").isPresent()).isEqualTo(status == 429);
    }

    private static CompletableFuture<HttpResponse<String>> waitForever() {
        return HTTP.sendAsync(
                request("/v1/relations/items/rows?minTime=2999-01-01T00:00:00Z&timeoutSeconds=600")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static void awaitUnderWay(int queries) {
        server.process().awaitWhileAlive(output -> underWay() == queries);
    }

    private static double underWay() {
        return api.get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith("freshet_query_active_requests"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findAny()
                .orElseThrow();
    }

    /** Sends the headers of a request, and none of its body. */
    private static Socket announce(long length) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port());
        socket.setSoTimeout((int) FreshetProcess.PATIENCE.toMillis());
        socket.getOutputStream()
                .write(("POST /v1/sql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
                                + length + "\r\n\r\n")
                        .getBytes(UTF_8));
        return socket;
    }

    private static String statusLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }

    private static String withParameter(String json) {
        return "{\"sql\": \"SELECT length($1::text)\", \"timeoutSeconds\": 300, \"params\": [" + json + "]}";
    }

    private static String statement(String sql) {
        return "{\"timeoutSeconds\": 300, \"sql\": \"" + sql + "\"}";
    }

    private static HttpRequest.Builder post(String body) {
        return request("/v1/sql")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(api.url() + path));
    }

    private static HttpResponse<InputStream> open(HttpRequest.Builder request) {
        HttpResponse<InputStream> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream())
                .join();
        assertThat(response.statusCode()).isEqualTo(200);
        return response;
    }
}
