package dev.freshet.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.settings.Role;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Publisher;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.json.JsonMapper;

/** A gateway in front of three query replicas, one of which is down. The last test stops the gateway. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final List<Received> RECEIVED = new CopyOnWriteArrayList<>();
    private static final Sinks.Many<String> LINES = Sinks.many().replay().all();
    private static final Sinks.Many<String> EVENTS = Sinks.many().replay().all();
    private static final Sinks.One<String> SLOW_ANSWER = Sinks.one();

    private static List<DisposableServer> replicas;
    private static ConfigurableApplicationContext gateway;
    private static int gatewayPort;

    private record Received(int port, String body) {}

    @BeforeAll
    static void start() {
        replicas = Stream.<DisposableServer>generate(() -> HttpServer.create()
                        .host("127.0.0.1")
                        .handle(FailoverTest::answer)
                        .bindNow())
                .limit(3)
                .toList();
        gateway = ServiceRunner.start(
                Role.GATEWAY,
                GatewayApplication.class,
                "--freshet.port=0",
                "--freshet.limits.request-size=64KB",
                "--freshet.limits.shutdown-grace=60s",
                "--freshet.query-url="
                        + replicas.stream()
                                .map(replica -> "http://127.0.0.1:" + replica.port())
                                .collect(Collectors.joining(",")));
        gatewayPort = ServiceRunner.port(gateway);
        replicas.get(0).disposeNow();
    }

    @AfterAll
    static void stop() {
        gateway.close();
        replicas.forEach(DisposableServer::disposeNow);
    }

    @BeforeEach
    void forget() {
        RECEIVED.clear();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1                                   | true
            ' /* a * b / c */ (with t AS (TABLE u) TABLE t)' | true
            -- DROP¶ EXPLAIN SELECT 1                  | true
            DROP ALIAS a                               | false
            -- SELECT¶ DROP ALIAS a                    | false
            /* /* */ SELECT */ DROP ALIAS a            | false
            CREATE MATERIALIZED VIEW v AS SELECT 1     | false
            selected                                   | false
            """)
    void onlyAReadIsSentAgain(String sql, boolean read) {
        String body = JsonMapper.shared()
                .writeValueAsString(Map.of("params", List.of(Map.of("sql", 1)), "sql", sql.replace('¶', '\n')));
        for (String fault : List.of("hang-up", "stopping")) {
            RECEIVED.clear();

            HttpResponse<String> response = send(post(body).header("Fault", fault));

            assertThat(response.statusCode()).as(fault).isEqualTo(read ? 200 : 503);
            assertThat(response.headers().firstValue("Retry-After").isPresent()).isEqualTo(!read);
            assertThat(RECEIVED)
                    .hasSize(read ? 2 : 1)
                    .allMatch(each -> each.body().equals(body));
            assertThat(RECEIVED).extracting(Received::port).doesNotHaveDuplicates();
        }
    }

    @Test
    void aBodyThatIsAlsoAWriteIsNotSentAgain() {
        HttpResponse<String> response =
                send(post("{\"sql\": \"SELECT 1\", \"sql\": \"DROP ALIAS a\"}").header("Fault", "hang-up"));

        assertThat(response.body()).contains("may or may not");
        assertThat(RECEIVED).hasSize(1);
    }

    @Test
    void aGetIsSentAgainButNotForAFaultThatEveryReplicaWouldHave() {
        assertThat(send(request("/v1/relations/r/rows").header("Fault", "hang-up"))
                        .statusCode())
                .isEqualTo(200);
        RECEIVED.clear();
        assertThat(send(request("/v1/relations/r/rows").header("Fault", "behind"))
                        .statusCode())
                .isEqualTo(503);
        assertThat(RECEIVED).hasSize(1);
    }

    @Test
    @Order(1)
    void aReplicaThatIsDownCostsNoWriteAndNoReadiness() {
        for (int count = 0; count < 6; count++) {
            assertThat(send(post("{\"sql\": \"DROP ALIAS a\"}")).statusCode()).isEqualTo(200);
        }

        assertThat(RECEIVED)
                .hasSize(6)
                .extracting(Received::port)
                .contains(replicas.get(1).port(), replicas.get(2).port());
        assertThat(send(request("/actuator/health/readiness")).statusCode()).isEqualTo(200);
    }

    @Test
    void aLargeBodyOfUnknownLengthGoesNoFurther() {
        HttpResponse<String> response = send(request("/v1/sql")
                .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[100_000]))));

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.body()).contains("64 KB");
        assertThat(RECEIVED).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aStoppingGatewayEndsFeedsAfterAWholeLineAndLetsReadsFinish() {
        LINES.tryEmitNext("{\"n\":1}\n{\"n\"");
        EVENTS.tryEmitNext("data: 1\n\nid: 2\n");
        Iterator<String> lines = lines("application/x-ndjson");
        Iterator<String> events = lines("text/event-stream");
        assertThat(lines.next()).isEqualTo("{\"n\":1}");
        assertThat(events.next()).isEqualTo("data: 1");
        CompletableFuture<HttpResponse<String>> read =
                HTTP.sendAsync(request("/v1/relations/slow/rows").build(), HttpResponse.BodyHandlers.ofString());
        await().atMost(PATIENCE).until(() -> RECEIVED.size() == 3);
        Shutdown shutdown = gateway.getBean(Shutdown.class);

        CompletableFuture<Void> closed = CompletableFuture.runAsync(gateway::close, task -> new Thread(task).start());
        await().atMost(PATIENCE).until(shutdown::hasBegun);
        LINES.tryEmitNext(":2}\n{\"n\"");
        EVENTS.tryEmitNext("data: 2\n\nid: 3\n");

        assertThat(lines.next()).isEqualTo("{\"n\":2}");
        assertThat(lines.next()).startsWith("{\"type\":\"error\",\"problem\":{").contains("service_unavailable");
        assertThat(lines).isExhausted();
        assertThat(List.of(events.next(), events.next(), events.next(), events.next()))
                .containsExactly("", "id: 2", "data: 2", "");
        assertThat(events.next()).startsWith("data: {\"type\":\"error\"");
        assertThat(closed).isNotDone();
        SLOW_ANSWER.tryEmitValue("late");
        assertThat(read.join().body()).isEqualTo("late");
        assertThat(closed).succeedsWithin(PATIENCE);
    }

    /** The first replica to get a request has the fault that the request names. */
    private static Publisher<Void> answer(HttpServerRequest request, HttpServerResponse response) {
        return request.receive().aggregate().asString().defaultIfEmpty("").flatMap(body -> {
            RECEIVED.add(new Received(request.hostPort(), body));
            if (request.uri().endsWith("/changes")) {
                String type = request.requestHeaders().get("Accept");
                return response.header("Content-Type", type)
                        .sendString((type.startsWith("text") ? EVENTS : LINES).asFlux())
                        .then();
            }
            return switch (RECEIVED.size() == 1 ? request.requestHeaders().get("Fault", "") : "") {
                case "hang-up" ->
                    response.withConnection(connection -> connection.dispose()).neverComplete();
                case "stopping" ->
                    response.status(503)
                            .header("Retry-After", "1")
                            .sendString(Mono.just("stopping"))
                            .then();
                case "behind" -> response.status(503).send();
                default ->
                    response.sendString(request.uri().contains("slow") ? SLOW_ANSWER.asMono() : Mono.just("fine"))
                            .then();
            };
        });
    }

    private static Iterator<String> lines(String accept) {
        return HTTP.sendAsync(
                        request("/v1/relations/r/changes")
                                .header("Accept", accept)
                                .build(),
                        HttpResponse.BodyHandlers.ofLines())
                .join()
                .body()
                .iterator();
    }

    private static HttpRequest.Builder post(String body) {
        return request("/v1/sql").POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gatewayPort + path))
                .timeout(PATIENCE);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
