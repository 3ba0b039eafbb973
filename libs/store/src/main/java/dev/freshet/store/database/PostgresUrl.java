package dev.freshet.store.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.client.SSLMode;
import java.io.File;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    private static final Pattern FORM = Pattern.compile("postgres(?:ql)?://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?"
            + "(?<host>[\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::(?<port>\\d{1,5}))?"
            + "(?:/(?<database>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final List<String> OPTIONS =
            List.of("sslmode", "sslrootcert", "connect_timeout", "application_name");
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private static final String SYSTEM_AUTHORITIES = "system";

    public PostgresUrl {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    /** Fails with {@code INVALID_PARAMETER} on anything but one host and the options above. */
    public static PostgresUrl parse(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            throw invalid("is malformed");
        }
        int port = parts.group("port") == null ? 5432 : Integer.parseInt(parts.group("port"));
        if (port < 1 || port > 65_535) {
            throw invalid("has a port outside 1 to 65535");
        }
        Map<String, String> options = parseQuery(parts.group("query"));
        String user = firstGiven(options.remove("user"), parts.group("user"));
        String password = firstGiven(options.remove("password"), parts.group("password"));
        String database = firstGiven(options.remove("dbname"), parts.group("database"));
        if (user == null) {
            throw invalid("names no user");
        }
        checkOptions(options);
        return new PostgresUrl(parts.group("host"), port, database == null ? user : database, user, password, options);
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
                .sslMode(SSLMode.fromValue(sslMode()))
                // Netty would check the name in every mode. This is pgjdbc's check, made for verify-full alone.
                .sslContextBuilderCustomizer(context -> context.endpointIdentificationAlgorithm(null))
                .sslHostnameVerifier((peer, session) -> PGjdbcHostnameVerifier.INSTANCE.verify(bareHost, session));
        String rootCertificate = rootCertificate();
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
        properties.setProperty("sslmode", sslMode());
        // Left alone, pgjdbc looks for keys and certificates in the home folder, where the other driver does not.
        properties.setProperty("sslcert", "");
        properties.setProperty("sslkey", "");
        String rootCertificate = rootCertificate();
        if (rootCertificate != null) {
            properties.setProperty("sslrootcert", rootCertificate);
        } else if (verifiesCertificate()) {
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

    /** As in libpq, naming the authorities makes {@code require} check the certificate. */
    private String sslMode() {
        String authorities = options.get("sslrootcert");
        if (SYSTEM_AUTHORITIES.equals(authorities)) {
            return "verify-full";
        }
        String mode = options.getOrDefault("sslmode", "prefer");
        return mode.equals("require") && authorities != null ? "verify-ca" : mode;
    }

    private boolean verifiesCertificate() {
        return sslMode().startsWith("verify-");
    }

    /** The file of the authorities to trust; null for the JVM's, or if nothing is checked. */
    private @Nullable String rootCertificate() {
        String file = options.get("sslrootcert");
        if (file == null || file.equals(SYSTEM_AUTHORITIES) || !verifiesCertificate()) {
            return null;
        }
        if (!new File(file).isFile() || !new File(file).canRead()) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "the sslrootcert file " + file + " cannot be read")
                    .withHint("It must be a PEM file at this path on every machine that makes the connection.");
        }
        return file;
    }

    private String applicationName() {
        return options.getOrDefault("application_name", "freshet");
    }

    public int connectTimeoutSeconds() {
        return Integer.parseInt(options.getOrDefault("connect_timeout", "10"));
    }

    private static Map<String, String> parseQuery(@Nullable String query) {
        Map<String, String> options = new HashMap<>();
        if (query != null && !query.isEmpty()) {
            for (String pair : query.split("&", -1)) {
                int equals = pair.indexOf('=');
                if (equals < 1) {
                    throw invalid("has a parameter that is not name=value");
                }
                options.put(pair.substring(0, equals), decode(pair.substring(equals + 1)));
            }
        }
        return options;
    }

    private static void checkOptions(Map<String, String> options) {
        for (String name : options.keySet()) {
            if (!OPTIONS.contains(name)) {
                throw invalid("has the unsupported parameter " + name)
                        .withHint("The parameters are " + String.join(", ", OPTIONS) + ".");
            }
        }
        if (!SSL_MODES.contains(options.getOrDefault("sslmode", "prefer"))) {
            throw invalid("has an unknown sslmode").withHint("Use one of " + String.join(", ", SSL_MODES) + ".");
        }
        if (SYSTEM_AUTHORITIES.equals(options.get("sslrootcert"))
                && !options.getOrDefault("sslmode", "verify-full").equals("verify-full")) {
            throw invalid("has sslrootcert=system with a weak sslmode")
                    .withHint("Use sslmode=verify-full, since anyone can get a certificate from a public authority.");
        }
        if (!options.getOrDefault("connect_timeout", "1").matches("[1-9]\\d{0,3}")) {
            throw invalid("has a bad connect_timeout").withHint("Give it in seconds, from 1 to 9999.");
        }
    }

    private static @Nullable String firstGiven(@Nullable String parameter, @Nullable String encoded) {
        if (parameter != null) {
            return parameter;
        }
        return encoded == null || encoded.isEmpty() ? null : decode(encoded);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw invalid("has a % that two hexadecimal digits do not follow");
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static FreshetException invalid(String problem) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the PostgreSQL URL " + problem)
                .withHint("Write postgresql://user:password@host:port/database, and percent-encode any of / ? @ % in"
                        + " a name or password.");
    }
}
