package dev.freshet.ingest.kafka.client;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.upstream.Endpoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** A source's options as Kafka's clients take them. No option names a file or a class. */
public final class ClientSettings {
    /** How long a cluster may take to answer. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final List<String> PROTOCOLS = List.of("plaintext", "ssl", "sasl_plaintext", "sasl_ssl");
    private static final List<String> MECHANISMS = List.of("plain", "scram-sha-256", "scram-sha-512");
    private static final String PEM = "PEM";

    private final Endpoint endpoint;
    private final SecurityProtocol protocol;
    private final Map<String, Object> common = new HashMap<>();

    /** @throws FreshetException if the options do not fit together */
    public ClientSettings(Endpoint endpoint) {
        this.endpoint = endpoint;
        protocol = SecurityProtocol.forName(choice("security_protocol", PROTOCOLS));
        common.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers());
        common.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, protocol.name);
        common.put(CommonClientConfigs.CLIENT_ID_CONFIG, "freshet");
        common.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
        common.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
        common.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, List.of());
        common.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        configureTls();
        configureSasl();
    }

    List<String> brokers() {
        return Stream.of(endpoint.url().split(",")).map(String::strip).toList();
    }

    boolean usesTls() {
        return protocol == SecurityProtocol.SSL || protocol == SecurityProtocol.SASL_SSL;
    }

    Map<String, Object> forAdmin() {
        return Map.copyOf(common);
    }

    Map<String, Object> forConsumer() {
        Map<String, Object> settings = new HashMap<>(common);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
        // Only this bounds what a compressed fetch unpacks to at once.
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 100);
        // A broker serves one fetch at a time, so a partition that is added or resumed waits for an idle one.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        // The system's own sizing does better than the default of 64 KB.
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        return settings;
    }

    @Override
    public String toString() {
        return "Kafka at " + endpoint.url();
    }

    private void configureTls() {
        String authorities = endpoint.option("ssl_ca");
        String certificate = endpoint.option("ssl_certificate");
        String key = endpoint.option("ssl_key");
        if (!usesTls() && (authorities != null || certificate != null || key != null)) {
            throw invalid("ssl_ca, ssl_certificate and ssl_key need security_protocol 'ssl' or 'sasl_ssl'");
        }
        if ((certificate == null) != (key == null)) {
            throw invalid("ssl_certificate and ssl_key must be given together");
        }
        if (authorities != null) {
            common.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, PEM);
            common.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, pem("ssl_ca", authorities, "CERTIFICATE"));
        }
        if (certificate != null && key != null) {
            common.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, PEM);
            common.put(
                    SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG,
                    pem("ssl_certificate", certificate, "CERTIFICATE"));
            common.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, pem("ssl_key", key, "PRIVATE KEY"));
        }
    }

    private void configureSasl() {
        String user = endpoint.option("username");
        String password = endpoint.password();
        if (protocol == SecurityProtocol.PLAINTEXT || protocol == SecurityProtocol.SSL) {
            if (user != null || password != null || endpoint.option("sasl_mechanism") != null) {
                throw invalid(
                        "username, password and sasl_mechanism need security_protocol 'sasl_ssl' or 'sasl_plaintext'");
            }
            return;
        }
        if (user == null || password == null) {
            throw invalid("SASL needs a username and a password");
        }
        String mechanism = choice("sasl_mechanism", MECHANISMS);
        Class<?> module = mechanism.equals("plain") ? PlainLoginModule.class : ScramLoginModule.class;
        common.put(SaslConfigs.SASL_MECHANISM, mechanism.toUpperCase(Locale.ROOT));
        common.put(
                SaslConfigs.SASL_JAAS_CONFIG,
                module.getName() + " required username=" + quote(user) + " password=" + quote(password) + ";");
    }

    /** The first choice is the default. The error does not repeat the value, which may be a secret's. */
    private String choice(String option, List<String> choices) {
        String chosen =
                requireNonNullElse(endpoint.option(option), choices.get(0)).toLowerCase(Locale.ROOT);
        if (!choices.contains(chosen)) {
            throw invalid(option + " must be one of '" + String.join("', '", choices) + "'");
        }
        return chosen;
    }

    private static String pem(String option, String text, String label) {
        String start = "-----BEGIN " + label + "-----";
        if (!text.contains(start)) {
            throw invalid(option + " must be PEM text that has the line " + start);
        }
        return text;
    }

    /** As a string of JAAS's syntax, which a line's end would close too. */
    private static String quote(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
