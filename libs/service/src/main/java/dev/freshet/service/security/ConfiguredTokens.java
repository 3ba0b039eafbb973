package dev.freshet.service.security;

import static dev.freshet.service.security.SecuritySettings.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The tokens in the settings. They are looked up by their hashes, so the time that it takes tells nothing of them. */
final class ConfiguredTokens {
    private static final int SHORTEST = 16;

    /** What RFC 6750 lets a bearer token hold. */
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9._~+/-]+=*");

    private final Map<ByteBuffer, Caller> byHash = new HashMap<>();

    private ConfiguredTokens() {}

    static ConfiguredTokens of(SecuritySettings settings) {
        ConfiguredTokens tokens = new ConfiguredTokens();
        if (settings.adminToken() != null) {
            tokens.add(
                    "freshet.admin-token",
                    settings.adminToken(),
                    new Caller("admin", Caller.Kind.ADMIN, Grants.ALL, null));
        }
        if (settings.metricsToken() != null) {
            tokens.add(
                    "freshet.metrics-token",
                    settings.metricsToken(),
                    new Caller("metrics", Caller.Kind.MONITOR, Grants.NONE, null));
        }
        settings.auth().tokens().forEach((name, token) -> {
            String setting = "freshet.auth.tokens." + name;
            tokens.add(setting + ".token", token.token(), holder(setting, name, token));
        });
        return tokens;
    }

    Optional<Caller> holderOf(String token) {
        return Optional.ofNullable(byHash.get(hash(token)));
    }

    private static Caller holder(String setting, String name, SecuritySettings.Token token) {
        return switch (token.role().strip().toLowerCase(Locale.ROOT)) {
            case "admin" -> {
                if (!token.read().isEmpty()) {
                    throw invalid(setting + ".read is for a reader, since an admin cannot be limited");
                }
                yield new Caller(name, Caller.Kind.ADMIN, Grants.ALL, null);
            }
            case "reader" -> {
                if (token.read().isEmpty()) {
                    throw invalid(setting + ".read must list what the reader may read, or be * for everything");
                }
                yield new Caller(name, Caller.Kind.READER, Grants.parse(setting + ".read", token.read()), null);
            }
            default -> throw invalid(setting + ".role must be admin or reader");
        };
    }

    private void add(String setting, String written, Caller holder) {
        // One that comes from a file often ends with a line break.
        String token = written.strip();
        if (token.length() < SHORTEST || !FORM.matcher(token).matches()) {
            throw invalid(setting + " must have at least " + SHORTEST
                            + " characters, all of them letters, digits or any of - . _ ~ + /")
                    .withHint("Make one with: openssl rand -hex 32");
        }
        Caller other = byHash.putIfAbsent(hash(token), holder);
        if (other != null) {
            throw invalid(setting + " is also the token of " + other.name());
        }
    }

    private static ByteBuffer hash(String token) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM lacks SHA-256", e);
        }
    }
}
