package dev.freshet.store.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.client.SSLMode;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.postgresql.ssl.PGjdbcHostnameVerifier;

/**
 * A URL of the form {@code postgresql://user:password@host:port/database?sslmode=require}, with libpq's defaults and
 * percent-encoding. Neither {@link #toString()} nor any failure shows the password.
 *
 * @param options some of {@code sslmode}, {@code sslrootcert}, {@code connect_timeout} and {@code application_name}
 */
public record PostgresUrl(
        String host,
        int port,
        String database,
        String user,
        @Nullable String password,
        Map<String, String> options) {
    private static final UrlGrammar GRAMMAR = new UrlGrammar(
            "PostgreSQL",
            List.of("postgresql", "postgres"),
            5432,
            List.of("sslmode", "sslrootcert", "connect_timeout", "application_name"),
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"));

    public PostgresUrl {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    /** Fails with {@code INVALID_PARAMETER} on anything but one host and the options above. */
    public static PostgresUrl parse(String url) {
        UrlGrammar.Parts parts = GRAMMAR.parse(url);
        String database = parts.database() == null ? parts.user() : parts.database();
        return new PostgresUrl(parts.host(), parts.port(), database, parts.user(), parts.password(), parts.options());
    }

    public PostgresUrl withPassword(@Nullable String newPassword) {
        return new PostgresUrl(host, port, database, user, newPassword, options);
    }

    /** The host and port, for messages. */
    public String address() {
        return host + ":" + port;
    }

    /** Settings for r2dbc-postgresql, to which the caller may add. */
    public PostgresqlConnectionConfiguration.Builder r2dbc() {
        String bareHost = host.startsWith("[") ? host.substring(1, host.length() - 1) : host;
        PostgresqlConnectionConfiguration.Builder builder = PostgresqlConnectionConfiguration.builder()
                .host(bareHost)
                .port(port)
                .database(database)
                .username(user)
                .password(password == null ? "" : password)
                .applicationName(applicationName())
                .connectTimeout(Duration.ofSeconds(connectTimeoutSeconds()))
                .tcpKeepAlive(true)
                .tcpNoDelay(true)
                .autodetectExtensions(false)
                .sslMode(SSLMode.fromValue(UrlGrammar.sslMode(options)))
                // Netty would check the name in every mode. This is pgjdbc's check, made for verify-full alone.
                .sslContextBuilderCustomizer(context -> context.endpointIdentificationAlgorithm(null))
                .sslHostnameVerifier((peer, session) -> PGjdbcHostnameVerifier.INSTANCE.verify(bareHost, session));
        String rootCertificate = UrlGrammar.rootCertificate(options);
        return rootCertificate == null ? builder : builder.sslRootCert(rootCertificate);
    }

    /** The URL for pgjdbc, to be used with {@link #jdbcProperties()}. */
    public String jdbcUrl() {
        return "jdbc:postgresql://" + address() + "/" + encode(database);
    }

    /** New properties for pgjdbc, password included. */
    public Properties jdbcProperties() {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        if (password != null) {
            properties.setProperty("password", password);
        }
        properties.setProperty("ApplicationName", applicationName());
        properties.setProperty("connectTimeout", String.valueOf(connectTimeoutSeconds()));
        properties.setProperty("loginTimeout", String.valueOf(connectTimeoutSeconds()));
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("sslmode", UrlGrammar.sslMode(options));
        // Left alone, pgjdbc looks for keys and certificates in the home folder, where the other driver does not.
        properties.setProperty("sslcert", "");
        properties.setProperty("sslkey", "");
        String rootCertificate = UrlGrammar.rootCertificate(options);
        if (rootCertificate != null) {
            properties.setProperty("sslrootcert", rootCertificate);
        } else if (UrlGrammar.verifiesCertificate(options)) {
            properties.setProperty("sslfactory", DefaultJavaSSLFactory.class.getName());
        }
        return properties;
    }

    /** The URL without its password, in a form that {@link #parse} takes. */
    @Override
    public String toString() {
        String query = options.entrySet().stream()
                .map(option -> option.getKey() + "=" + encode(option.getValue()))
                .collect(Collectors.joining("&"));
        return "postgresql://" + encode(user) + "@" + address() + "/" + encode(database)
                + (query.isEmpty() ? "" : "?" + query);
    }

    private String applicationName() {
        return options.getOrDefault("application_name", "freshet");
    }

    public int connectTimeoutSeconds() {
        return UrlGrammar.connectTimeoutSeconds(options);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
