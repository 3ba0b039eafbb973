package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * The first filter. It tells browsers which sites may read an answer, and hands the request to the filter that admits it.
 *
 * <p>Spring's CORS filter would not do. Its headers would be cleared with a failed request's, so a page could not read
 * the problem. It would also take the console for a foreign site, behind a proxy that ends TLS.
 */
final class BrowserFilter implements WebFilter, Ordered {
    private static final List<HttpMethod> METHODS =
            List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST, HttpMethod.PUT, HttpMethod.DELETE);
    private static final List<String> EXPOSED =
            List.of(HttpHeaders.ETAG, HttpHeaders.LOCATION, HttpHeaders.RETRY_AFTER, HttpHeaders.WWW_AUTHENTICATE);
    private static final long PREFLIGHT_SECONDS = 600;

    private final CorsConfiguration sites;
    private final WebFilter admission;

    BrowserFilter(CorsConfiguration sites, WebFilter admission) {
        this.sites = sites;
        this.admission = admission;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        HttpHeaders asked = exchange.getRequest().getHeaders();
        String allowed = sites.checkOrigin(asked.getOrigin());
        ServerHttpResponse response = exchange.getResponse();
        response.beforeCommit(() -> {
            HttpHeaders headers = response.getHeaders();
            // Names and values are in the answers, and no browser may take them for a page.
            headers.set("X-Content-Type-Options", "nosniff");
            if (sites.getAllowedOrigins() != null && !headers.getVary().contains(HttpHeaders.ORIGIN)) {
                headers.add(HttpHeaders.VARY, HttpHeaders.ORIGIN);
            }
            if (allowed != null) {
                headers.setAccessControlAllowOrigin(allowed);
                headers.setAccessControlExposeHeaders(EXPOSED);
            }
            return Mono.empty();
        });
        if (!CorsUtils.isPreFlightRequest(exchange.getRequest())) {
            return admission.filter(exchange, chain);
        }
        if (allowed == null) {
            return Mono.error(new FreshetException(
                    ErrorCode.FORBIDDEN, "the Origin header names a site that freshet.cors.origins does not list"));
        }
        response.setStatusCode(HttpStatus.NO_CONTENT);
        response.getHeaders().setAccessControlAllowMethods(METHODS);
        response.getHeaders().setAccessControlAllowHeaders(asked.getAccessControlRequestHeaders());
        response.getHeaders().setAccessControlMaxAge(PREFLIGHT_SECONDS);
        return response.setComplete();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
