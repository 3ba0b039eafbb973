package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Role;
import java.util.List;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.oauth2.server.resource.web.server.authentication.ServerBearerTokenAuthenticationConverter;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.security.web.server.WebFilterExchange;
import org.springframework.security.web.server.authentication.AuthenticationWebFilter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Admits a request by its bearer token. Spring Security's filter is used without the usual chain around it, whose
 * firewall refuses the encoded slashes and percent signs that a relation's name may have.
 */
final class TokenFilter implements WebFilter {
    private final Role role;
    private final Peers peers;
    private final Function<String, Mono<Caller>> clients;
    private final AuthenticationWebFilter authentication;

    /** @param clients gives the holder of a client's token, or nothing */
    TokenFilter(Role role, Peers peers, Function<String, Mono<Caller>> clients) {
        this.role = role;
        this.peers = peers;
        this.clients = clients;
        ServerBearerTokenAuthenticationConverter bearer = new ServerBearerTokenAuthenticationConverter();
        authentication =
                new AuthenticationWebFilter((ServerWebExchange exchange) -> Mono.just(manager(exchange.getRequest())));
        authentication.setServerAuthenticationConverter(exchange -> bearer.convert(exchange)
                .switchIfEmpty(Mono.error(() -> unauthenticated("the request has no bearer token"))));
        authentication.setAuthenticationFailureHandler(
                (exchange, malformed) -> Mono.error(unauthenticated("the Authorization header is malformed")));
        authentication.setAuthenticationSuccessHandler(TokenFilter::authorize);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (RouteRules.needsNoToken(exchange.getRequest())) {
            Caller.NOBODY.attachTo(exchange.getRequest());
            return chain.filter(exchange);
        }
        ServerHttpResponse response = exchange.getResponse();
        response.beforeCommit(() -> {
            if (response.getStatusCode() == HttpStatus.UNAUTHORIZED) {
                boolean tried = exchange.getRequest().getHeaders().containsHeader(HttpHeaders.AUTHORIZATION);
                response.getHeaders()
                        .set(
                                HttpHeaders.WWW_AUTHENTICATE,
                                "Bearer realm=\"freshet\"" + (tried ? ", error=\"invalid_token\"" : ""));
            }
            return Mono.empty();
        });
        return authentication.filter(exchange, chain);
    }

    /** Passes count only behind the gateway. Clients' tokens count there only for metrics, which are scraped directly. */
    private ReactiveAuthenticationManager manager(ServerHttpRequest request) {
        return presented -> {
            String token = ((BearerTokenAuthenticationToken) presented).getToken();
            Mono<Caller> holder = role.isPublic() || RouteRules.isMetrics(request)
                    ? clients.apply(token)
                    : Mono.justOrEmpty(peers.holderOf(token));
            return holder.switchIfEmpty(Mono.error(() -> unauthenticated("the token is not valid")))
                    .map(caller -> new PreAuthenticatedAuthenticationToken(caller, "", List.of()));
        };
    }

    private static Mono<Void> authorize(WebFilterExchange filtered, Authentication known) {
        ServerHttpRequest request = filtered.getExchange().getRequest();
        if (known.getPrincipal() instanceof Caller caller && RouteRules.allow(caller.kind(), request)) {
            caller.attachTo(request);
            return filtered.getChain().filter(filtered.getExchange());
        }
        return Mono.error(new FreshetException(ErrorCode.FORBIDDEN, "this token may not use this route"));
    }

    private FreshetException unauthenticated(String detail) {
        return role.isPublic()
                ? new FreshetException(ErrorCode.UNAUTHENTICATED, detail)
                        .withHint(
                                "Send the header Authorization: Bearer TOKEN. The freshet command takes FRESHET_TOKEN.")
                : new FreshetException(
                                ErrorCode.UNAUTHENTICATED,
                                detail + ": the " + role + " service accepts only the gateway and the other services")
                        .withHint(
                                "Send requests to the gateway. If you did, give every service the same freshet.secret-key and authentication settings, and check their clocks.");
    }
}
