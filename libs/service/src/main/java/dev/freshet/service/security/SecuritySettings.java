package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Loopback;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code freshet.*} properties that say who may call, and how. */
public record SecuritySettings(
        @Nullable String adminToken,
        @Nullable String metricsToken,
        @DefaultValue Auth auth,
        @DefaultValue Tls tls,
        @DefaultValue Cors cors) {

    /** The tokens are by the name that the command log gives their holders. */
    public record Auth(
            @DefaultValue Map<String, Token> tokens,
            @Nullable Oidc oidc) {}

    /** A named token. {@code read} is a reader's {@link Grants}. */
    public record Token(
            @DefaultValue("") String token,
            @DefaultValue("reader") String role,
            @DefaultValue List<String> read) {
        @Override
        public String toString() {
            return "a token with the role " + role;
        }
    }

    /**
     * The issuer whose JWTs are accepted.
     *
     * @param jwksUrl where its keys are; without it, its discovery document says
     * @param read the grants of a reader whose token has no {@code readClaim}
     */
    public record Oidc(
            @DefaultValue("") String issuer,
            @DefaultValue("") String audience,
            @Nullable String jwksUrl,
            @DefaultValue("sub") String nameClaim,
            @DefaultValue("roles") String rolesClaim,
            @DefaultValue("admin") String adminRole,
            @DefaultValue("reader") String readerRole,
            @DefaultValue("freshet_read") String readClaim,
            @DefaultValue List<String> read) {
        public Oidc {
            if (!isSecure(issuer)) {
                throw invalid("freshet.auth.oidc.issuer must be an https:// URL, or an http:// one on loopback");
            }
            if (jwksUrl != null && !isSecure(jwksUrl)) {
                throw invalid("freshet.auth.oidc.jwks-url must be an https:// URL, or an http:// one on loopback");
            }
            if (audience.isBlank()) {
                throw invalid("freshet.auth.oidc.audience must be set, or tokens meant for other services would pass");
            }
            read = Grants.parse("freshet.auth.oidc.read", read).written();
        }

        /** Whether nobody on the way can replace what is fetched from a URL. */
        static boolean isSecure(String url) {
            try {
                URI parsed = URI.create(url);
                return parsed.getHost() != null
                        && parsed.getUserInfo() == null
                        && ("https".equals(parsed.getScheme())
                                || ("http".equals(parsed.getScheme()) && Loopback.isHost(parsed.getHost())));
            } catch (IllegalArgumentException malformed) {
                return false;
            }
        }
    }

    /** The sites whose pages may call, or {@code *} for any. */
    public record Cors(@DefaultValue List<String> origins) {
        private static final Pattern ORIGIN =
                Pattern.compile("\\*|https?://(\\[[0-9a-fA-F:.]+]|[0-9a-zA-Z._-]+)(:\\d{1,5})?/?");

        public Cors {
            for (String origin : origins) {
                if (!ORIGIN.matcher(origin).matches()) {
                    throw invalid("freshet.cors.origins must list sites such as https://app.example, with no path");
                }
            }
        }
    }

    /** Reads the settings, and refuses any under which a role would be open to more than this machine. */
    public static SecuritySettings bind(Binder binder, Role role) {
        Settings settings = binder.bindOrCreate("freshet", Settings.class);
        // The demo prints commands that carry no token, so it leaves aside what the user has set for a real server.
        Binder source = binder.bind("freshet.demo", Boolean.class).orElse(false) ? new Binder(List.of()) : binder;
        SecuritySettings security = source.bindOrCreate("freshet", SecuritySettings.class);
        ConfiguredTokens.of(security);
        security.tls.check();
        if (!Loopback.isHost(settings.host())) {
            if (role.isPublic() && !security.authenticatesClients()) {
                throw invalid("freshet.host must be a loopback address such as 127.0.0.1, not " + settings.host()
                                + ", while no authentication is configured")
                        .withHint("Set FRESHET_ADMIN_TOKEN, or the settings under freshet.auth.");
            }
            if (!role.isPublic() && settings.secretKey() == null) {
                throw invalid("freshet.host must be a loopback address such as 127.0.0.1, not " + settings.host()
                                + ", while the service has no key by which to know the others")
                        .withHint("Give every service the same FRESHET_SECRET_KEY.");
            }
        }
        if (security.cors.origins().contains("*") && !security.requiresTokens(settings)) {
            throw invalid("freshet.cors.origins must not be * while no authentication is configured");
        }
        return security;
    }

    /** Whether this process asks its callers who they are. */
    boolean requiresTokens(Settings settings) {
        return authenticatesClients() || !Loopback.isHost(settings.host());
    }

    private boolean authenticatesClients() {
        return adminToken != null || !auth.tokens().isEmpty() || auth.oidc() != null;
    }

    /** Leaves out the tokens. */
    @Override
    public String toString() {
        return "security settings";
    }

    static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
