package dev.freshet.service.security;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.net.URI;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/**
 * An issuer's public keys. Spring Security's own source would trust a withdrawn key until it meets an unknown one, and
 * would ask the issuer again for every token that names an unknown one.
 */
final class IssuerKeys {
    private static final Logger log = LoggerFactory.getLogger(IssuerKeys.class);

    private static final Duration REFRESH_AFTER = Duration.ofMinutes(5);

    /** How long the last keys serve while the issuer does not answer. */
    private static final Duration TRUSTED_FOR = Duration.ofHours(1);

    private static final Duration FETCH_INTERVAL = Duration.ofSeconds(10);
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    private record Known(JWKSet keys, Instant at) {}

    private final SecuritySettings.Oidc settings;
    private final WebClient http;
    private final Clock clock;

    private volatile @Nullable Known known;
    private Mono<JWKSet> lastFetch = Mono.empty();
    private Instant nextFetchAt = Instant.MIN;

    IssuerKeys(SecuritySettings.Oidc settings, WebClient http, Clock clock) {
        this.settings = settings;
        this.http = http;
        this.clock = clock;
    }

    /** The keys among which to look for the one that a token names. */
    Mono<List<JWK>> including(@Nullable String keyId) {
        Known last = known;
        Instant now = clock.instant();
        if (last == null
                || now.isAfter(last.at().plus(TRUSTED_FOR))
                || (keyId != null && last.keys().getKeyByKeyId(keyId) == null)) {
            return fetch(now).map(JWKSet::getKeys);
        }
        if (now.isAfter(last.at().plus(REFRESH_AFTER))) {
            fetch(now).onErrorComplete().subscribe();
        }
        return Mono.just(last.keys().getKeys());
    }

    private synchronized Mono<JWKSet> fetch(Instant now) {
        if (!now.isBefore(nextFetchAt)) {
            nextFetchAt = now.plus(FETCH_INTERVAL);
            lastFetch = keysUrl()
                    .flatMap(this::get)
                    .flatMap(document -> Mono.fromCallable(() -> JWKSet.parse(document)))
                    .timeout(TIMEOUT)
                    .doOnNext(keys -> known = new Known(keys, now))
                    .onErrorMap(this::unavailable)
                    .cache();
        }
        return lastFetch;
    }

    private Mono<String> keysUrl() {
        return Mono.justOrEmpty(settings.jwksUrl())
                .switchIfEmpty(get(settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration")
                        .flatMap(document -> Mono.fromCallable(() -> keysUrlIn(document))));
    }

    private String keysUrlIn(Map<String, Object> discovery) throws ParseException {
        if (!settings.issuer().equals(discovery.get("issuer"))) {
            throw new ParseException("its discovery document names the issuer " + discovery.get("issuer"), 0);
        }
        if (discovery.get("jwks_uri") instanceof String url && SecuritySettings.Oidc.isSecure(url)) {
            return url;
        }
        throw new ParseException("its discovery document has no https:// jwks_uri", 0);
    }

    private Mono<Map<String, Object>> get(String url) {
        return http.get()
                .uri(URI.create(url))
                .retrieve()
                .bodyToMono(String.class)
                .defaultIfEmpty("")
                .flatMap(body -> Mono.fromCallable(() -> JSONObjectUtils.parse(body)));
    }

    /** The client has not been authenticated, so only the log is told why. */
    private FreshetException unavailable(Throwable failure) {
        log.warn(
                "Cannot get the keys of the issuer {}: {}",
                settings.issuer(),
                NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
        return new FreshetException(
                        ErrorCode.SERVICE_UNAVAILABLE,
                        "the token cannot be checked, because its issuer's keys cannot be fetched")
                .withHint("The server's log has the cause.");
    }
}
