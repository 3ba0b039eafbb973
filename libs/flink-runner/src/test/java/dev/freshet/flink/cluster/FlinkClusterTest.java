package dev.freshet.flink.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.flink.spec.JobFault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** What is said of clusters that cannot be used. The launcher's {@code FlinkTest} has a real one. */
class FlinkClusterTest {
    private final Map<String, String> answers = new HashMap<>();
    private HttpServer server;
    private FlinkCluster cluster;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String body = answers.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(body == null ? 404 : 200, 0);
            exchange.getResponseBody().write(String.valueOf(body).getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
        cluster = new FlinkCluster(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/"));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void oneThatIsDownIsNamed() {
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        server.stop(0);

        assertRefused("the Flink cluster at " + address + " cannot be reached");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiterString = " ==> ", textBlock = """
            <html>                       ==> HTTP 200 with no JSON
            {}                           ==> does not answer as Flink does
            {"flink-version": "1.20.1"}  ==> has version 1.20.1
            {"flink-version": "2.3.0"}   ==> takes no jars
            """)
    void anotherServerIsToldApart(String config, String complaint) {
        answers.put("/v1/config", config);

        assertRefused(complaint);
    }

    @Test
    void aJobWithNoSlotsIsWaitingAndAnUnknownOneHasEnded() {
        answers.put("/v1/jobs/a", """
                {"state": "RUNNING", "vertices": [{"tasks": {"RUNNING": 1}}, {"tasks": {"RUNNING": 0, "SCHEDULED": 4}}]}""");

        assertThat(cluster.state("a").block()).isEqualTo(JobState.WAITING);
        assertThat(cluster.state("b").block()).isEqualTo(JobState.ENDED);
    }

    @Test
    void aJobsOwnFaultComesBackWholeAndAnyOtherAsItsRootCause() {
        FreshetException own = new FreshetException(ErrorCode.TOO_LARGE, "too\nmuch").withHint("Ask for less.");
        FreshetException back = failureOf(new IllegalStateException("wrapped", new JobFault(own)));
        assertThat(List.of(back.code(), back.detail(), back.hint()))
                .containsExactly(ErrorCode.TOO_LARGE, "too much", "Ask for less.");

        assertThat(failureOf(new IllegalStateException("wrapped", new IOException("no slots")))
                        .detail())
                .isEqualTo("its Flink job a failed: IOException: no slots");
    }

    private FreshetException failureOf(Exception thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        answers.put(
                "/v1/jobs/a/exceptions",
                JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "exceptionHistory",
                                Map.of("entries", List.of(Map.of("stacktrace", trace.toString()))))));
        return cluster.failure("a").block();
    }

    private void assertRefused(String complaint) {
        assertThatThrownBy(() -> cluster.check().block())
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.FLINK_UNAVAILABLE))
                .hasMessageContaining(complaint);
    }
}
