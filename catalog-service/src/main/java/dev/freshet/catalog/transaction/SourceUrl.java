package dev.freshet.catalog.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.SourceKind;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's URL with its password taken out. A URL that can be read in two ways is refused, since the wrong reading
 * would store part of a password in the clear. No failure quotes the URL.
 */
record SourceUrl(String withoutPassword, @Nullable String password) {
    private static final Pattern FORM = Pattern.compile("(?<scheme>[a-zA-Z][a-zA-Z0-9+]*://)"
            + "(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
            + "(?<place>[^@?#\\s]*)(?:\\?(?<parameters>[^@#]*))?");

    private static final Pattern BROKER = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):(?<port>\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    static SourceUrl parse(SourceKind kind, String url) {
        return switch (kind) {
            case POSTGRES -> ofDatabase("postgresql", url);
            case MYSQL -> ofDatabase("mysql", url);
            case KAFKA -> ofBrokers(url);
        };
    }

    /** What follows the host. It is empty if nothing does. */
    String database() {
        Matcher parts = FORM.matcher(withoutPassword);
        String[] hostAndPath = (parts.matches() ? parts.group("place") : "").split("/", 2);
        return hostAndPath.length < 2 ? "" : decode(hostAndPath[1]);
    }

    private static SourceUrl ofBrokers(String url) {
        List<String> brokers = Stream.of(url.split(",", -1)).map(String::strip).toList();
        if (!brokers.stream().allMatch(SourceUrl::isBroker)) {
            throw new FreshetException(
                            ErrorCode.INVALID_STATEMENT,
                            "the source's address does not have the form host:port[,host:port...]")
                    .withHint("Give TLS and SASL settings as options, such as WITH (security_protocol = 'ssl').");
        }
        return new SourceUrl(String.join(",", brokers), null);
    }

    private static boolean isBroker(String address) {
        Matcher parts = BROKER.matcher(address);
        return parts.matches() && Integer.parseInt(parts.group("port")) <= LAST_PORT;
    }

    private static SourceUrl ofDatabase(String scheme, String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            throw invalid("the source's URL does not have the form " + scheme + "://user:password@host:port/database");
        }
        String password = parts.group("password");
        List<String> kept = new ArrayList<>();
        String parameters = parts.group("parameters");
        for (String parameter : parameters == null ? new String[0] : parameters.split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (nameAndValue.length < 2) {
                throw invalid("a parameter in the source's URL has no value");
            }
            String name = decode(nameAndValue[0]).toLowerCase(Locale.ROOT);
            if (name.equals("sslpassword")) {
                throw new FreshetException(ErrorCode.UNSUPPORTED, "sslpassword is not supported in a source's URL");
            } else if (!name.equals("password")) {
                kept.add(parameter);
            } else if (password == null) {
                password = nameAndValue[1];
            } else {
                throw invalid("the source's URL gives a password twice");
            }
        }
        String user = parts.group("user");
        return new SourceUrl(
                parts.group("scheme")
                        + (user == null || user.isEmpty() ? "" : user + "@")
                        + parts.group("place")
                        + (kept.isEmpty() ? "" : "?" + String.join("&", kept)),
                password == null || password.isEmpty() ? null : decode(password));
    }

    @Override
    public String toString() {
        return withoutPassword;
    }

    private static String decode(String encoded) {
        try {
            // A plus sign is a space only in HTML forms.
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("the source's URL has a % that two hexadecimal digits do not follow");
        }
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_STATEMENT, detail)
                .withHint("Percent-encode any of @ / ? # & % within a part of the URL, or give the password"
                        + " WITH (password = SECRET name).");
    }
}
