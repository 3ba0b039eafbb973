package dev.freshet.launcher.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.catalog.CatalogApplication;
import dev.freshet.gateway.GatewayApplication;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.query.QueryApplication;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import dev.freshet.testkit.Certificate;
import dev.freshet.testkit.TestIssuer;
import dev.freshet.testkit.TestPostgres;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

/** A gateway, a query service and a catalog on ports of their own, with TLS between them and JWTs in front. */
@Tag("long")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServicesApartTest {
    private static final String ADMIN_TOKEN = "the-token-of-the-admin";
    private static final TestIssuer issuer = new TestIssuer();
    private static final List<ConfigurableApplicationContext> started = new ArrayList<>();
    private static final Map<String, String> shared = new HashMap<>();

    @TempDir
    static Path folder;

    private static Certificate certificate;
    private static Certificate renewed;
    private static HttpClient http;
    private static Holder admin;
    private static Holder reader;
    private static String queryUrl;
    private static String catalogUrl;

    @BeforeAll
    static void start() throws Exception {
        certificate = Certificate.make(folder, "first");
        renewed = Certificate.make(folder, "renewed");
        http = trusting(certificate);
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
        shared.putAll(Map.of(
                "store", TestPostgres.shared().newDatabase().url(),
                "secret-key", "a key that the services share",
                "admin-token", ADMIN_TOKEN,
                "auth.oidc.issuer", issuer.url(),
                "auth.oidc.audience", TestIssuer.AUDIENCE,
                "tls.certificate", certificate.file().toString(),
                "tls.key",
                        Files.writeString(folder.resolve("first.key"), certificate.key())
                                .toString(),
                "tls.ca", certificate.file().toString(),
                "cors.origins", "https://app.example"));
        catalogUrl = start(Role.CATALOG, CatalogApplication.class, Map.of());
        shared.put("catalog-url", catalogUrl);
        queryUrl = start(Role.QUERY, QueryApplication.class, Map.of());
        shared.put("query-url", queryUrl);
        admin = new Holder(
                http,
                start(Role.GATEWAY, GatewayApplication.class, Map.of()),
                issuer.token(tomorrow, "'sub':'Zoë','roles':['admin']"));
        reader = admin.with(issuer.token(tomorrow, "'sub':'bi','roles':['reader'],'freshet_read':['shown']"));
        admin.sql("CREATE MATERIALIZED VIEW shown AS SELECT 1 AS n; CREATE MATERIALIZED VIEW covert AS SELECT 2 AS n")
                .ok();
        admin.sql("SELECT FROM shown, covert").ok();
    }

    @AfterAll
    static void stop() {
        Collections.reverse(started);
        started.forEach(ConfigurableApplicationContext::close);
        issuer.close();
    }

    @Test
    void everyRouteNeedsATokenAndGivesAReaderOnlyItsRelations() {
        RouteWalk.check(admin, reader, "shown", "covert");
    }

    @Test
    void theCallersNameReachesTheCommandLog() {
        admin.call("POST", "/v1/schemas", "{\"name\": \"by_resource\"}");

        assertThat(admin.rows("SELECT who, count(*) FROM freshet.commands GROUP BY who"))
                .isEqualTo("[[Zoë, 3]]");
    }

    @Test
    void aServiceTakesNoClientsTokenExceptForMetrics() {
        for (String token : new String[] {null, ADMIN_TOKEN, admin.token()}) {
            Holder query = new Holder(http, queryUrl, token);
            Holder catalog = new Holder(http, catalogUrl, token);
            assertThat(List.of(
                            query.sql("SELECT 1"),
                            catalog.get("/v1/sources"),
                            catalog.call("POST", "/internal/v1/catalog/execute", "{}")))
                    .allSatisfy(refusal -> assertThat(refusal.body()).contains("401", "accepts only the gateway"));
            assertThat(query.get("/actuator/health/readiness").status()).isEqualTo(200);
            assertThat(query.get("/actuator/prometheus").status()).isEqualTo(token == null ? 401 : 200);
        }
    }

    @Test
    void aFeedEndsWhenItsTokenExpires() {
        // A token outlives its exp by 30 s. On a slow machine one may expire before its feed starts, and the next is
        // tried.
        await().atMost(FreshetProcess.PATIENCE).pollInSameThread().untilAsserted(() -> {
            Holder brief = admin.with(issuer.token(Instant.now().minusSeconds(27), "'sub':'bi','roles':['admin']"));
            assertThat(brief.get("/v1/relations/shown/changes").body()).contains("\"change\"", "the token has expired");
        });
    }

    @Test
    void aListedSiteGetsItsHeadersOnce() {
        Api.Response answer = reader.get("/v1/relations/shown/rows", "Origin", "https://app.example");

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.headers().allValues("Access-Control-Allow-Origin")).containsExactly("https://app.example");
        assertThat(answer.headers().allValues("X-Content-Type-Options")).containsExactly("nosniff");
    }

    @Test
    void aGatewayWithAnotherKeyOrAWrongHostNameIsToldSo() {
        String url = start(
                Role.GATEWAY,
                GatewayApplication.class,
                Map.of(
                        "secret-key",
                        "a key that no other service has",
                        // The certificate is for localhost, and not for its address.
                        "catalog-url",
                        catalogUrl.replace("localhost", "127.0.0.1")));
        Holder stranger = new Holder(http, url, ADMIN_TOKEN);

        assertThat(stranger.sql("SELECT 1").body()).contains("401", "the same freshet.secret-key");
        assertThat(stranger.get("/v1/sources").body()).contains("503", "TLS handshake");
    }

    @Test
    void aServiceWithoutAuthenticationDoesNotTakeAReaderForAnAdmin() {
        String open = "http://localhost:"
                + port(ServiceRunner.start(
                        Role.CATALOG,
                        CatalogApplication.class,
                        "--freshet.port=0",
                        "--freshet.store=" + shared.get("store"),
                        "--freshet.secret-key=" + shared.get("secret-key")));

        assertThat(new Holder(http, open, null).get("/v1/sources").status()).isEqualTo(200);
        assertThat(new Holder(http, open, "any-pass").get("/v1/sources").body())
                .contains("403", "no authentication configured");
    }

    @Test
    void aRenewedCertificateIsTakenUpAndAKeyThatDoesNotFitIsRefused() throws Exception {
        Path shown = Files.copy(certificate.file(), folder.resolve("tls.crt"));
        Path key = Files.writeString(folder.resolve("tls.key"), renewed.key());
        Map<String, String> files = Map.of("tls.certificate", shown.toString(), "tls.key", key.toString());
        assertThatThrownBy(() -> start(Role.GATEWAY, GatewayApplication.class, files))
                .hasMessageContaining("is not the key of the first certificate");
        Files.writeString(key, certificate.key());
        Holder client = new Holder(trusting(renewed), start(Role.GATEWAY, GatewayApplication.class, files), null);
        assertThatThrownBy(() -> client.get("/")).hasMessageContaining("SSLHandshakeException");
        assertThatThrownBy(() -> new Holder(http, client.url().replace("https", "http"), null).get("/"))
                .isInstanceOf(UncheckedIOException.class);

        Files.writeString(key, renewed.key());
        Files.copy(renewed.file(), shown, StandardCopyOption.REPLACE_EXISTING);

        await().atMost(FreshetProcess.PATIENCE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> client.get("/").status() == 200);
    }

    private static String start(Role role, Class<?> application, Map<String, String> own) {
        Map<String, String> settings = new HashMap<>(shared);
        settings.putAll(own);
        Stream<String> arguments =
                settings.entrySet().stream().map(setting -> "--freshet." + setting.getKey() + "=" + setting.getValue());
        Stream<String> usual = Stream.of("--freshet.port=0", "--spring.ssl.bundle.watch.file.quiet-period=500ms");
        return "https://localhost:"
                + port(ServiceRunner.start(
                        role, application, Stream.concat(arguments, usual).toArray(String[]::new)));
    }

    private static int port(ConfigurableApplicationContext service) {
        started.add(service);
        return ServiceRunner.port(service);
    }

    private static HttpClient trusting(Certificate trusted) throws Exception {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (var pem = Files.newInputStream(trusted.file())) {
            store.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }
}
