package dev.freshet.store.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.File;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One product's URLs of the form {@code scheme://user:password@host:port/database?name=value}, with libpq's
 * percent-encoding and parameters for TLS. No failure shows the password.
 *
 * @param schemes the usual one first
 * @param parameters those that are allowed, beside {@code user}, {@code password} and {@code dbname}
 */
public record UrlGrammar(
        String product, List<String> schemes, int defaultPort, List<String> parameters, List<String> sslModes) {
    private static final Pattern FORM = Pattern.compile("(?<scheme>[a-z]+)://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?"
            + "(?<host>[\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::(?<port>\\d{1,5}))?"
            + "(?:/(?<database>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final String SYSTEM_AUTHORITIES = "system";

    /** What a URL says. */
    public record Parts(
            String host,
            int port,
            @Nullable String database,
            String user,
            @Nullable String password,
            Map<String, String> options) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** Fails with {@code INVALID_PARAMETER} on anything but one host and the allowed parameters. */
    public Parts parse(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches() || !schemes.contains(parts.group("scheme"))) {
            throw invalid("is malformed");
        }
        int port = parts.group("port") == null ? defaultPort : Integer.parseInt(parts.group("port"));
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
        return new Parts(parts.group("host"), port, database, user, password, options);
    }

    /** As in libpq, naming the authorities makes {@code require} check the certificate. */
    public static String sslMode(Map<String, String> options) {
        String authorities = options.get("sslrootcert");
        if (SYSTEM_AUTHORITIES.equals(authorities)) {
            return "verify-full";
        }
        String mode = options.getOrDefault("sslmode", "prefer");
        return mode.equals("require") && authorities != null ? "verify-ca" : mode;
    }

    public static boolean verifiesCertificate(Map<String, String> options) {
        return sslMode(options).startsWith("verify-");
    }

    /** The file of the authorities to trust; null for the JVM's, or if nothing is checked. */
    public static @Nullable String rootCertificate(Map<String, String> options) {
        String file = options.get("sslrootcert");
        if (file == null || file.equals(SYSTEM_AUTHORITIES) || !verifiesCertificate(options)) {
            return null;
        }
        if (!new File(file).isFile() || !new File(file).canRead()) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "the sslrootcert file " + file + " cannot be read")
                    .withHint("It must be a PEM file at this path on every machine that makes the connection.");
        }
        return file;
    }

    public static int connectTimeoutSeconds(Map<String, String> options) {
        return Integer.parseInt(options.getOrDefault("connect_timeout", "10"));
    }

    private Map<String, String> parseQuery(@Nullable String query) {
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

    private void checkOptions(Map<String, String> options) {
        for (String name : options.keySet()) {
            if (!parameters.contains(name)) {
                throw invalid("has the unsupported parameter " + name)
                        .withHint("The parameters are " + String.join(", ", parameters) + ".");
            }
        }
        if (!sslModes.contains(options.getOrDefault("sslmode", "prefer"))) {
            throw invalid("has an unknown sslmode").withHint("Use one of " + String.join(", ", sslModes) + ".");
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

    private @Nullable String firstGiven(@Nullable String parameter, @Nullable String encoded) {
        if (parameter != null) {
            return parameter;
        }
        return encoded == null || encoded.isEmpty() ? null : decode(encoded);
    }

    private String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw invalid("has a % that two hexadecimal digits do not follow");
        }
    }

    private FreshetException invalid(String problem) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the " + product + " URL " + problem)
                .withHint("Write " + schemes.get(0)
                        + "://user:password@host:port/database, and percent-encode any of / ? @ % in"
                        + " a name or password.");
    }
}
