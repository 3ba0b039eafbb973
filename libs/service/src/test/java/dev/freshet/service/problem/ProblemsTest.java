package dev.freshet.service.problem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

class ProblemsTest {
    private static final String AWAIT = "/internal/v1/ingest/await-upstream";
    private static final List<ErrorCode> CODES = List.of(ErrorCode.values());
    private static final UpstreamTable TABLE = new UpstreamTable(
            "16384",
            "public",
            "orders",
            List.of(
                    new UpstreamColumn("1", "total", Type.numeric(12, 2)),
                    new UpstreamColumn("3", "moods", Type.arrayOf(Type.enumOf("mood", List.of("sad", "glad"))))),
            List.of(0));

    private static final HttpClient http = HttpClient.newHttpClient();
    private static ConfigurableApplicationContext server;

    /** Fails with the error code whose number is the source's id, or with a fault of its own. */
    @RestController
    static final class FakeIngest implements IngestApi {
        @Override
        public Mono<Description> describe(DescribeRequest request) {
            return Mono.just(new Description(List.of(TABLE), List.of(request.toString())));
        }

        @Override
        public Mono<Relocation> relocate(RelocateRequest request) {
            return Mono.error(new AssertionError("only the catalog relocates tables"));
        }

        @Override
        public Mono<Void> leave(LeaveRequest request) {
            return Mono.error(new AssertionError("only the catalog moves sources"));
        }

        @Override
        public Mono<Long> awaitUpstream(AwaitRequest request) {
            if (request.sourceId() < 0) {
                throw new IllegalStateException("hunter2");
            }
            ErrorCode code = CODES.get((int) request.sourceId());
            return Mono.error(new FreshetException(code, "waited " + request.timeout())
                    .withHint("a hint")
                    .at(7));
        }
    }

    @BeforeAll
    static void start() {
        server = ServiceRunner.start(
                Role.GATEWAY,
                FakeIngest.class,
                "--freshet.port=0",
                "--freshet.limits.request-size=4KB",
                "--logging.level.dev.freshet=off");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aProxyCarriesRequestsAndAnswersWhole() {
        var request = new IngestApi.DescribeRequest(
                SourceKind.POSTGRES, "postgresql://db", null, List.of(new IngestApi.TableName(null, "t")), 4L);

        assertThat(proxy(ServiceRunner.port(server)).describe(request).block())
                .isEqualTo(new IngestApi.Description(List.of(TABLE), List.of(request.toString())));
    }

    @ParameterizedTest
    @EnumSource(ErrorCode.class)
    void aProxyFailsAsTheServiceDid(ErrorCode code) {
        var request = new IngestApi.AwaitRequest(CODES.indexOf(code), Duration.ofMillis(1500));

        FreshetException failure = catchThrowableOfType(
                FreshetException.class,
                () -> proxy(ServiceRunner.port(server)).awaitUpstream(request).block());

        assertThat(failure.code()).isEqualTo(code);
        assertThat(failure.detail()).isEqualTo("waited PT1.5S");
        assertThat(failure.hint()).isEqualTo("a hint");
        assertThat(failure.position()).isEqualTo(7);
    }

    @Test
    void aProxyNamesAServiceThatIsDown() throws IOException {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        Mono<Long> call = proxy(port).awaitUpstream(new IngestApi.AwaitRequest(1, Duration.ZERO));

        assertThatThrownBy(call::block).isInstanceOfSatisfying(FreshetException.class, failure -> {
            assertThat(failure.code()).isEqualTo(ErrorCode.SERVICE_UNAVAILABLE);
            assertThat(failure.detail()).contains("the ingest service", ":" + port, "cannot be reached");
        });
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            unknown path  | POST | /hunter2 | application/json | {}                             | 404 | not_found              | no such route
            wrong method  | PUT  |          | application/json | {}                             | 405 | method_not_allowed     | method
            wrong type    | POST |          | text/plain       | hunter2                        | 415 | unsupported_media_type | Content-Type
            odd type      | POST |          | hunter2          | {}                             | 415 | unsupported_media_type | Content-Type
            not JSON      | POST |          | application/json | {"sourceId": hunter2}          | 400 | malformed_request      | not valid JSON
            not an object | POST |          | application/json | ["hunter2"]                    | 400 | malformed_request      | JSON object
            wrong field   | POST |          | application/json | {"sourceId": "hunter2"}        | 400 | malformed_request      | "sourceId"
            no body       | POST |          | application/json | ''                             | 400 | malformed_request      | body is missing
            our own fault | POST |          | application/json | {"sourceId": -1}               | 500 | internal               | the log has
            """)
    void everyFailureIsAProblemThatEchoesNothing(
            String scenario,
            String method,
            String path,
            String type,
            String body,
            int status,
            String code,
            String detail)
            throws Exception {
        HttpResponse<String> response = send(method, path == null ? AWAIT : path, type, body);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(response.body()).doesNotContain("hunter2", "null");
        Problem problem = JsonMapper.shared().readValue(response.body(), Problem.class);
        assertThat(problem.status()).isEqualTo(status);
        assertThat(problem.code()).isEqualTo(code);
        assertThat(problem.detail()).contains(detail);
    }

    @Test
    void aWrongMethodIsToldTheRightOne() throws Exception {
        assertThat(send("PUT", AWAIT, "application/json", "{}").headers().firstValue("Allow"))
                .contains("POST");
    }

    @Test
    void tooLargeABodyIsAProblem() throws Exception {
        HttpResponse<String> response = send("POST", AWAIT, "application/json", "\"" + "x".repeat(10_000) + "\"");

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.body()).contains("\"too_large\"").doesNotContain("xxx");
    }

    @Test
    void jsonThatIsNestedTooDeeplyIsTooLarge() throws Exception {
        HttpResponse<String> response = send("POST", AWAIT, "application/json", "{\"x\":" + "[".repeat(1_000));

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.body()).contains("nesting depth", "200").doesNotContain("StreamRead");
    }

    private static HttpResponse<String> send(String method, String path, String type, String body) throws Exception {
        return http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ServiceRunner.port(server) + path))
                        .header("Content-Type", type)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static IngestApi proxy(int port) {
        URI url = URI.create("http://127.0.0.1:" + port);
        Settings settings = new Settings(
                null,
                "",
                "127.0.0.1",
                0,
                null,
                null,
                null,
                Duration.ZERO,
                Duration.ofSeconds(15),
                null,
                url,
                List.of(),
                null);
        return new ServiceClients(settings, server.getBean(ReactorResourceFactory.class), server.getBean(Peers.class))
                .connect(IngestApi.class, Role.INGEST);
    }
}
