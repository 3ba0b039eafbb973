package dev.freshet.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.ByteBufFlux;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.test.StepVerifier;

class GatewayTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static ConfigurableApplicationContext gateway;
    private static int backendPort;
    private static DisposableServer catalog;

    private final List<String> received = new CopyOnWriteArrayList<>();
    private final Sinks.Many<String> feed = Sinks.many().unicast().onBackpressureBuffer();
    private final AtomicBoolean feedCancelled = new AtomicBoolean();
    private final AtomicBoolean backendReady = new AtomicBoolean(true);
    private DisposableServer backend;

    private record Answer(int status, String type, String body) {}

    @BeforeAll
    static void startGateway() {
        DisposableServer reserved = HttpServer.create().host("127.0.0.1").bindNow();
        backendPort = reserved.port();
        catalog = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.header("Content-Type", "application/json")
                        .sendString(Mono.just(request.method() + " " + request.uri() + " "
                                + request.requestHeaders().get("If-Match"))))
                .bindNow();
        gateway = ServiceRunner.start(
                Role.GATEWAY,
                GatewayApplication.class,
                "--freshet.port=0",
                "--freshet.catalog-url=http://127.0.0.1:" + catalog.port(),
                "--freshet.query-url=http://127.0.0.1:" + backendPort);
        reserved.disposeNow();
    }

    @AfterAll
    static void stopGateway() {
        gateway.close();
        catalog.disposeNow();
    }

    @BeforeEach
    void startBackend() {
        backend = HttpServer.create()
                .host("127.0.0.1")
                .port(backendPort)
                .handle(this::answer)
                .bindNow();
    }

    @AfterEach
    void stopBackend() {
        backend.disposeNow();
    }

    @Test
    void passesARequestAndItsAnswerUnchanged() {
        String uri = "/v1/relations/a%2Fb%20c/rows?name=eq.a%2Bb&id=in.(1,2)";

        Answer answer = send(HttpMethod.POST, uri, Map.of(), "{\"sql\": \"SELECT 1\"}");

        assertThat(received).containsExactly("POST " + uri);
        assertThat(answer).isEqualTo(new Answer(409, "application/problem+json", "{\"sql\": \"SELECT 1\"}"));
    }

    @Test
    void passesResourcesToTheCatalog() {
        Answer answer = send(HttpMethod.PUT, "/v1/aliases/a%2Fb?dryRun=true", Map.of("If-Match", "*"), "{}");

        assertThat(answer.body()).isEqualTo("PUT /v1/aliases/a%2Fb?dryRun=true *");
        assertThat(received).isEmpty();
    }

    @Test
    void servesTheConsoleUnderAStrictPolicy() {
        HttpHeaders page = client().get().uri("/").response().block(PATIENCE).responseHeaders();
        assertThat(page.get("Content-Type")).startsWith("text/html");
        assertThat(page.get("Content-Security-Policy"))
                .contains("default-src 'none'", "require-trusted-types-for 'script'")
                .doesNotContain("unsafe", "*", ":");
        assertThat(send(HttpMethod.GET, "/", Map.of("If-None-Match", page.get("ETag")), "")
                        .status())
                .isEqualTo(304);
        assertThat(get("/console/sql/editor.js").type()).startsWith("text/javascript");
        assertProblem(get("/console/sql"), 404, "not_found");
        assertProblem(get("/console/ConsoleConfiguration.class"), 404, "not_found");
        assertThat(received).isEmpty();
    }

    @Test
    void servesTheDocumentAndItsPageWithNoServiceBehindIt() throws IOException {
        backend.disposeNow();

        assertThat(send(HttpMethod.GET, "/v1/openapi.json", Map.of(), "").body())
                .isEqualTo(Files.readString(Path.of("src/main/resources/openapi.json")));
        List<String> assets = Pattern.compile("(?:src|href)=\"(.*?)\"")
                .matcher(send(HttpMethod.GET, "/docs", Map.of(), "").body())
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(assets)
                .contains("docs/swagger-ui-bundle.js")
                .allSatisfy(asset -> assertThat(
                                send(HttpMethod.GET, "/" + asset, Map.of(), "").status())
                        .isEqualTo(200));
        assertThat(send(HttpMethod.GET, "/docs/", Map.of(), "").status()).isEqualTo(308);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/internal/v1/catalog/execute",
                "/v1/../internal/v1/catalog/execute",
                "/v1/%2e%2e/internal/v1/catalog/execute",
                "/v2/sql",
                "/actuator/gateway/routes"
            })
    void routesNothingElse(String uri) {
        Answer answer = send(HttpMethod.POST, uri, Map.of(), "{}");

        assertProblem(answer, 404, "not_found");
        assertThat(received).isEmpty();
    }

    @Test
    void streamsEachLineAsItComesAndStopsWhenTheClientLeaves() {
        feed.tryEmitNext("first\n");

        StepVerifier.create(client().get()
                        .uri("/v1/relations/r/changes")
                        .responseContent()
                        .asString())
                .expectNext("first\n")
                .then(() -> feed.tryEmitNext("second\n"))
                .expectNext("second\n")
                .thenCancel()
                .verify(PATIENCE);

        await().atMost(PATIENCE).untilTrue(feedCancelled);
    }

    @Test
    void aStreamThatBreaksDoesNotLookComplete() {
        feed.tryEmitNext("first\n");

        StepVerifier.create(client().get()
                        .uri("/v1/relations/r/changes")
                        .responseContent()
                        .asString())
                .expectNext("first\n")
                .then(() -> feed.tryEmitError(new IllegalStateException("the backend dies")))
                .expectError()
                .verify(PATIENCE);
    }

    @Test
    void namesTheServiceThatIsDown() {
        backend.disposeNow();

        Answer answer = send(HttpMethod.POST, "/v1/sql", Map.of(), "{}");

        assertProblem(answer, 503, "service_unavailable");
        assertThat(answer.body()).contains("the query service", "cannot be reached");
    }

    @Test
    void saysThatTheOutcomeIsUnknownWhenTheServiceHangsUp() {
        Answer answer = send(HttpMethod.POST, "/v1/relations/hang-up", Map.of(), "{}");

        assertProblem(answer, 503, "service_unavailable");
        assertThat(answer.body()).contains("may or may not");
        assertThat(received).hasSize(1);
    }

    @Test
    void isReadyOnlyWhileTheQueryServiceIsButAlwaysAlive() {
        assertThat(get("/actuator/health/readiness").status()).isEqualTo(200);
        backendReady.set(false);
        assertThat(get("/actuator/health/readiness").status()).isEqualTo(503);
        backend.disposeNow();
        assertThat(get("/actuator/health/readiness").status()).isEqualTo(503);
        assertThat(get("/actuator/health/liveness").status()).isEqualTo(200);
    }

    @Test
    void servesItsOwnMetrics() {
        assertThat(get("/actuator/prometheus").body()).contains("jvm_memory_used_bytes");
        assertThat(received).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Host,   localhost:7480,                true
            Host,   '[::1]:7480',                  true
            Host,   127.0.0.1,                     true
            Host,   shop.example:7480,             false
            Host,   127.0.0.1.example,             false
            Host,   localhost.example,             false
            Origin, http://localhost:3000,         true
            Origin, https://shop.example,          false
            Origin, http://localhost@shop.example, false
            Origin, null,                          false
            """)
    void servesOnlyPagesOnThisMachine(String header, String value, boolean served) {
        Answer answer = send(HttpMethod.POST, "/v1/sql", Map.of(header, value), "{}");

        assertThat(received).hasSize(served ? 1 : 0);
        if (!served) {
            assertProblem(answer, 403, "forbidden");
        }
    }

    private Publisher<Void> answer(HttpServerRequest request, HttpServerResponse response) {
        received.add(request.method() + " " + request.uri());
        response.keepAlive(false);
        return switch (request.uri()) {
            case "/actuator/health/readiness" ->
                response.status(backendReady.get() ? 200 : 503).send();
            case "/v1/relations/hang-up" ->
                response.withConnection(connection -> connection.dispose()).neverComplete();
            case "/v1/relations/r/changes" ->
                response.chunkedTransfer(true)
                        .header("Content-Type", "application/x-ndjson")
                        .sendString(feed.asFlux().doOnCancel(() -> feedCancelled.set(true)));
            default ->
                response.status(409)
                        .header("Content-Type", "application/problem+json")
                        .sendString(request.receive().aggregate().asString());
        };
    }

    private static void assertProblem(Answer answer, int status, String code) {
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.type()).isEqualTo("application/problem+json");
        assertThat(answer.body()).contains("\"code\":\"" + code + "\"");
    }

    private static Answer get(String uri) {
        return send(HttpMethod.GET, uri, Map.of(), "");
    }

    private static Answer send(HttpMethod method, String uri, Map<String, String> headers, String body) {
        return client().headers(all -> headers.forEach(all::set))
                .request(method)
                .uri(uri)
                .send(ByteBufFlux.fromString(Mono.just(body)))
                .responseSingle((response, content) -> content.asString()
                        .defaultIfEmpty("")
                        .map(text -> new Answer(
                                response.status().code(),
                                response.responseHeaders().get("Content-Type"),
                                text)))
                .block(PATIENCE);
    }

    private static HttpClient client() {
        return HttpClient.newConnection().host("127.0.0.1").port(ServiceRunner.port(gateway));
    }
}
