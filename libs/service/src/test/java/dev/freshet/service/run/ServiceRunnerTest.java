package dev.freshet.service.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Role;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

class ServiceRunnerTest {
    static final class NoBeans {}

    private final HttpClient http = HttpClient.newHttpClient();

    @ParameterizedTest
    @CsvSource(textBlock = """
            --freshet.host=0.0.0.0,                          freshet.host must be a loopback address
            --freshet.host=db.example,                       freshet.host must be localhost or an IP address
            --freshet.port=70000,                            freshet.port must be from 0 to 65535
            --freshet.port=hunter2,                          the value of freshet.port is not valid
            --freshet.retain=hunter2,                        the value of freshet.retain is not valid
            --freshet.retain=-1s,                            freshet.retain must not be negative
            --freshet.lease=500ms,                           freshet.lease must be at least 1s
            --freshet.query-url=http://a:hunter2@127.0.0.1,  freshet.query-url must have the form
            --freshet.port=0,                                this service needs a store
            """)
    void aBadSettingIsOneSentence(String argument, String sentence) {
        assertThatThrownBy(() -> ServiceRunner.start(Role.TRANSFORM, NoBeans.class, argument))
                .isInstanceOf(FreshetException.class)
                .hasMessageStartingWith(sentence)
                .hasMessageNotContainingAny("\n", "hunter2");
    }

    @Test
    void aPortInUseIsOneSentence() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();

            assertThatThrownBy(() -> ServiceRunner.start(Role.GATEWAY, NoBeans.class, "--freshet.port=" + port))
                    .isInstanceOf(FreshetException.class)
                    .hasMessage("port " + port + " is already in use");
        }
    }

    @Test
    void aServiceIsReadyWhileItsStoreAnswersAndGuardsItsOwnPort(@TempDir Path data) throws Exception {
        try (TestPostgres postgres = TestPostgres.start(Map.of());
                ConfigurableApplicationContext service = ServiceRunner.start(
                        Role.TRANSFORM,
                        NoBeans.class,
                        "--freshet.port=0",
                        "--freshet.data-dir=" + data,
                        "--freshet.store=" + postgres.newDatabase().url())) {
            awaitReadiness(service, 200);
            assertThat(status(request(service, "/actuator/prometheus"))).isEqualTo(200);
            assertThat(status(request(service, "/actuator/env"))).isEqualTo(404);
            assertThat(status(request(service, "/actuator/prometheus").header("Origin", "https://shop.example")))
                    .isEqualTo(403);
            assertThat(data).isEmptyDirectory();

            postgres.stop();
            awaitReadiness(service, 503);
            assertThat(status(request(service, "/actuator/health/liveness"))).isEqualTo(200);

            postgres.restart();
            awaitReadiness(service, 200);
        }
    }

    private void awaitReadiness(ConfigurableApplicationContext service, int status) {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> status(request(service, "/actuator/health/readiness")) == status);
    }

    private int status(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private static HttpRequest.Builder request(ConfigurableApplicationContext service, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ServiceRunner.port(service) + path));
    }
}
