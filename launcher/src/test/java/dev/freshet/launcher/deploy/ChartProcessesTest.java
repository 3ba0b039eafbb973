package dev.freshet.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The five services, started as the chart starts them with every option on: TLS, tokens, mounted files and JSON logs. */
@Tag("long")
class ChartProcessesTest {
    private static final String GATEWAY = "https://shop-freshet-gateway:443";
    private static final String ADMIN = "a-test-token-for-the-admin";
    private static final String READER = "a-test-token-for-a-reader";
    private static final Map<String, String> OWN_METRIC = Map.of(
            "gateway", "http_server_requests_seconds_count",
            "query", "freshet_view_memory_bytes",
            "catalog", "freshet_source_lag_seconds",
            "ingest", "freshet_ingest_operations_total",
            "transform", "freshet_transform_freshness_seconds_count");

    private static final Map<String, FreshetProcess> processes = new HashMap<>();
    private static Release release;
    private static Cluster cluster;
    private static HttpClient http;
    private static TestDatabase upstream;

    @BeforeAll
    static void deploy(@TempDir Path folder) throws IOException {
        Path key = folder.resolve("key");
        String certificate = Tool.run(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-keyout",
                        key.toString(),
                        "-subj",
                        "/CN=freshet",
                        "-addext",
                        "subjectAltName=IP:127.0.0.1")
                .ok();
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(SslBundle.of(new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(certificate)))
                        .createSslContext())
                .build();
        release = Release.of(
                "most",
                "--set-literal=secrets.store="
                        + TestPostgres.shared().newDatabase().url());
        cluster = new Cluster(
                release,
                Map.of(
                        "freshet-tls",
                                Map.of("tls.crt", certificate, "tls.key", Files.readString(key), "ca.crt", certificate),
                        "readers", Map.of("dashboard", READER),
                        "upstream-passwords", Map.of("crm", "a password")));
        for (String role : Release.ROLES) {
            processes.put(role, cluster.start(role));
        }
        for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
            processes.forEach((role, process) -> process.awaitWhileAlive(output -> output.contains("is listening")
                    && send(
                                            HttpRequest.newBuilder(cluster.address(
                                                    role,
                                                    release.container(role)
                                                            .get(probe)
                                                            .get("httpGet"))),
                                            "")
                                    .statusCode()
                            == 200));
        }

        upstream = TestPostgres.shared().newDatabase();
        upstream.execute("CREATE TABLE orders (id int PRIMARY KEY, total int); INSERT INTO orders VALUES (1, 5)");
        ok(sql(ADMIN, "CREATE SOURCE shop FROM POSTGRES '" + upstream.url() + "' FOR ALL TABLES"));
        ok(sql(ADMIN, "CREATE MATERIALIZED VIEW revenue AS SELECT sum(total) FROM orders"));
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aChangeUpstreamReachesAReaderWithinItsGrants() {
        upstream.execute("INSERT INTO orders VALUES (2, 7)");

        assertThat(Api.rowsOf(ok(sql(READER, "TABLE revenue"))))
                .isEqualTo(upstream.rows("SELECT sum(total) FROM orders"));
        assertThat(sql(READER, "TABLE orders").statusCode()).isEqualTo(403);
        assertThat(sql("", "TABLE revenue").statusCode()).isEqualTo(401);
    }

    /** With the test above, each call between services is made, so an address that the chart left out would show. */
    @Test
    void pluginsResourcesAndMountedFilesAreReached() {
        ok(sql(ADMIN, "CREATE SECRET crm FROM FILE 'crm'"));
        ok(sql(ADMIN, """
                CREATE SUBSOURCE parts AS SELECT id, jsonb_build_array(jsonb_build_object('n', total)) AS data
                FROM shop.public.orders TRANSFORM USING json_explode (column = 'data', path = '$') RETURNS (id int, n int)"""));

        assertThat(ok(sql(ADMIN, "TABLE freshet.plugins")).toString()).contains("json_explode");
        assertThat(ok(send(HttpRequest.newBuilder(URI.create(cluster.resolve(GATEWAY + "/v1/secrets"))), ADMIN))
                        .toString())
                .contains("crm");
    }

    @Test
    void eachServiceMonitorScrapesItsService() {
        for (String role : Release.ROLES) {
            JsonNode monitor = release.ofRole("ServiceMonitor", role).get("spec");
            JsonNode endpoint = monitor.at("/endpoints/0");
            URI address = cluster.address(role, endpoint);
            String token = cluster.secret(endpoint.at("/authorization/credentials"));

            assertThat(release.all("Service"))
                    .filteredOn(service ->
                            Release.selects(monitor.at("/selector/matchLabels"), service.at("/metadata/labels")))
                    .containsExactly(release.ofRole("Service", role));
            assertThat(send(HttpRequest.newBuilder(address), "").statusCode()).isEqualTo(401);
            await().atMost(FreshetProcess.PATIENCE)
                    .pollInterval(Duration.ofMillis(500))
                    .untilAsserted(() -> assertThat(
                                    send(HttpRequest.newBuilder(address), token).body())
                            .containsPattern(OWN_METRIC.get(role) + "\\{.*role=\"" + role + "\""));
        }
    }

    @Test
    void everyLineOfOutputIsJson() {
        processes.forEach((role, process) -> assertThat(process.output().lines())
                .filteredOn(line -> !line.contains("JDK_JAVA_OPTIONS"))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(JsonMapper.shared()
                                .readTree(line)
                                .at("/service/name")
                                .asString())
                        .isEqualTo("freshet-" + role)));
    }

    private static HttpResponse<String> sql(String token, String sql) {
        Map<String, Object> request = new HashMap<>(Map.of("sql", sql, "format", "text", "timeoutSeconds", 120));
        if (sql.startsWith("TABLE")) {
            request.put("consistency", "upstream");
        }
        return send(
                HttpRequest.newBuilder(URI.create(cluster.resolve(GATEWAY + "/v1/sql")))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(
                                JsonMapper.shared().writeValueAsString(request))),
                token);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request, String token) {
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return http.sendAsync(request.timeout(FreshetProcess.PATIENCE).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static JsonNode ok(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(response.body());
    }
}
