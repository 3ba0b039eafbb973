package dev.freshet.service.security;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSecurityContextJWKSet;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** The JWTs of an OIDC issuer. */
final class IssuedTokens {
    /** How far the issuer's clock may differ from this one. */
    private static final Duration SKEW = Duration.ofSeconds(30);

    /** How long a token's signature is not checked again. Its expiry is checked each time. */
    private static final Duration REMEMBERED_FOR = Duration.ofMinutes(1);

    private static final int REMEMBERED = 1_024;
    private static final int LONGEST_NAME = 256;

    private final SecuritySettings.Oidc settings;
    private final Clock clock;
    private final NimbusReactiveJwtDecoder decoder;
    private final ConcurrentLruCache<String, Mono<Caller>> checked = new ConcurrentLruCache<>(REMEMBERED, this::check);

    IssuedTokens(SecuritySettings.Oidc settings, WebClient http, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        IssuerKeys keys = new IssuerKeys(settings, http, clock);
        // No HMAC, or anybody could sign with the issuer's public key.
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        decoder = NimbusReactiveJwtDecoder.withJwkSource(
                        jwt -> keys.including(jwt.getHeader().getKeyID()).flatMapIterable(all -> all))
                .jwtProcessorCustomizer(processor -> processor.setJWSKeySelector(
                        new JWSVerificationKeySelector<>(algorithms, new JWKSecurityContextJWKSet())))
                .build();
        // The claims are checked below, where a refusal can name the one at fault.
        decoder.setJwtValidator(jwt -> OAuth2TokenValidatorResult.success());
    }

    /** Empty unless the issuer has signed the token. If it has, a refusal says why. */
    Mono<Caller> holderOf(String token) {
        return checked.get(token).doOnNext(caller -> {
            if (caller.expires() != null && !clock.instant().isBefore(caller.expires())) {
                throw refusal("has expired");
            }
        });
    }

    private Mono<Caller> check(String token) {
        return Mono.defer(() -> decoder.decode(token))
                .onErrorResume(IssuedTokens::outageIn)
                .map(this::holder)
                .cache(caller -> REMEMBERED_FOR, failure -> Duration.ZERO, () -> Duration.ZERO);
    }

    private static Mono<Jwt> outageIn(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FreshetException outage) {
                return Mono.error(outage);
            }
        }
        return Mono.empty();
    }

    private Caller holder(Jwt jwt) {
        if (!settings.issuer().equals(jwt.getClaimAsString("iss"))) {
            throw refusal("is from another issuer");
        }
        if (jwt.getAudience() == null || !jwt.getAudience().contains(settings.audience())) {
            throw refusal("is not for the audience " + settings.audience());
        }
        if (jwt.getExpiresAt() == null) {
            throw refusal("has no expiry");
        }
        if (jwt.getNotBefore() != null && clock.instant().plus(SKEW).isBefore(jwt.getNotBefore())) {
            throw refusal("is not valid yet");
        }
        Instant expires = jwt.getExpiresAt().plus(SKEW);
        String name = name(jwt);
        List<String> roles = words(claim(jwt.getClaims(), settings.rolesClaim()));
        if (roles.contains(settings.adminRole())) {
            return new Caller(name, Caller.Kind.ADMIN, Grants.ALL, expires);
        }
        if (roles.contains(settings.readerRole())) {
            return new Caller(name, Caller.Kind.READER, grants(jwt), expires);
        }
        throw new FreshetException(
                ErrorCode.FORBIDDEN,
                "the token's claim " + settings.rolesClaim() + " has neither " + settings.adminRole() + " nor "
                        + settings.readerRole());
    }

    private String name(Jwt jwt) {
        if (claim(jwt.getClaims(), settings.nameClaim()) instanceof String name
                && !name.isBlank()
                && name.length() <= LONGEST_NAME
                && name.chars().noneMatch(Character::isISOControl)) {
            return name;
        }
        throw refusal(
                "needs the claim " + settings.nameClaim() + ", as one line of at most " + LONGEST_NAME + " characters");
    }

    private Grants grants(Jwt jwt) {
        Object claim = claim(jwt.getClaims(), settings.readClaim());
        try {
            return Grants.parse(
                    "the token's claim " + settings.readClaim(), claim == null ? settings.read() : words(claim));
        } catch (FreshetException malformed) {
            throw new FreshetException(ErrorCode.FORBIDDEN, malformed.detail());
        }
    }

    /** A claim by its name, which may hold dots as a URL does, or else by its path through objects. */
    private static @Nullable Object claim(Map<?, ?> claims, String path) {
        Object value = claims.get(path);
        for (int dot = path.indexOf('.'); dot >= 0 && value == null; dot = path.indexOf('.', dot + 1)) {
            if (claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
                value = claim(inner, path.substring(dot + 1));
            }
        }
        return value;
    }

    /** The strings of an array, or the words of a string, which is how {@code scope} is written. */
    private static List<String> words(@Nullable Object claim) {
        if (claim instanceof Collection<?> items) {
            return items.stream()
                    .filter(String.class::isInstance)
                    .map(String.class::cast)
                    .toList();
        }
        return claim instanceof String text && !text.isBlank()
                ? List.of(text.strip().split("\\s+"))
                : List.of();
    }

    private static FreshetException refusal(String fault) {
        return new FreshetException(ErrorCode.UNAUTHENTICATED, "the token " + fault);
    }
}
