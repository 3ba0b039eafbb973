package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.freshet.launcher.Cli.Outcome;
import dev.freshet.launcher.harness.FreshetProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client's side of tokens and TLS, against a stand-in whose certificate lists only 127.0.0.1. */
class SecureClientTest {
    private static final String PASSWORD = "throwaway";

    private static HttpsServer server;
    private static Path authority;

    @BeforeAll
    static void listen(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("server.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(FreshetProcess.JAVA).resolveSibling("keytool").toString(), "-keystore", file.toString()));
        keytool.addAll(List.of(
                ("-genkeypair -alias server -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass " + PASSWORD)
                        .split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        String encoded = Base64.getMimeEncoder()
                .encodeToString(store.getCertificate("server").getEncoded());
        authority = Files.writeString(
                folder.resolve("ca.pem"),
                "\uFEFF-----BEGIN CERTIFICATE-----\r\n" + encoded + "\r\n-----END CERTIFICATE-----\r\n");

        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", SecureClientTest::answer);
        server.start();
    }

    @AfterAll
    static void stop() {
        server.stop(0);
    }

    @Test
    void variablesGiveTheTokenAndTheAuthority() {
        Cli cli = new Cli(
                Map.of("FRESHET_PORT", port(), "FRESHET_TOKEN", "right\n", "FRESHET_TLS_CA", authority.toString()));

        assertThat(cli.run("sql", "SELECT 42").ok()).contains(" 42\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql select --port=PORT --tls-ca=CA --token=wrong         | has expired. Give a valid token in FRESHET_TOKEN
            watch a --port=PORT --tls-ca=CA --token=wrong            | has expired. Give a valid token in FRESHET_TOKEN
            status --url=https://127.0.0.1:PORT --token=right        | is not trusted
            status --url=localhost:PORT --tls-ca=CA --token=right    | localhost found
            """)
    void aRefusalNamesItsCause(String arguments, String complaint) {
        Outcome outcome = new Cli(Map.of())
                .run(arguments
                        .replace("PORT", port())
                        .replace("CA", authority.toString())
                        .split(" "));

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).hasLineCount(1).contains(complaint).doesNotContain("wrong", "right");
    }

    private static String port() {
        return Integer.toString(server.getAddress().getPort());
    }

    private static void answer(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        boolean known = "Bearer right".equals(exchange.getRequestHeaders().getFirst("Authorization"));
        byte[] body = (known
                        ? "{\"columns\": [{\"name\": \"n\", \"type\": \"text\"}], \"rows\": [[\"42\"]]}"
                        : "{\"code\": \"unauthenticated\", \"detail\": \"the token has expired\"}")
                .getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.getResponseHeaders().add("WWW-Authenticate", "Bearer");
        exchange.sendResponseHeaders(known ? 200 : 401, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
