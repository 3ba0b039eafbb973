package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Loopback;
import dev.freshet.service.settings.Role;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Admits requests while authentication is off, except those that a foreign web page makes through the user's browser.
 * Listening on loopback does not keep those
 * out, but they give themselves away: by their {@code Origin}, or by their {@code Host} if the page has pointed its own
 * name at 127.0.0.1.
 */
final class LocalClientFilter implements WebFilter {
    private static final String HOST_AND_PORT = "(\\[[0-9a-fA-F:.]+]|[0-9a-zA-Z.]+)(?::\\d{1,5})?";
    private static final Pattern HOST = Pattern.compile(HOST_AND_PORT);
    private static final Pattern ORIGIN = Pattern.compile("https?://" + HOST_AND_PORT);

    private final Role role;
    private final CorsConfiguration sites;

    /** @param sites those that may call although they are not on this machine */
    LocalClientFilter(Role role, CorsConfiguration sites) {
        this.role = role;
        this.sites = sites;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        HttpHeaders headers = exchange.getRequest().getHeaders();
        if (!allLoopback(headers.getOrEmpty(HttpHeaders.HOST), HOST)) {
            return Mono.error(new FreshetException(ErrorCode.FORBIDDEN, "the Host header is not a loopback address")
                    .withHint("Connect to 127.0.0.1 or localhost."));
        }
        if (!allLoopback(headers.getOrEmpty(HttpHeaders.ORIGIN), ORIGIN)
                && sites.checkOrigin(headers.getOrigin()) == null) {
            return Mono.error(new FreshetException(
                            ErrorCode.FORBIDDEN, "the Origin header names a site that is not on this machine")
                    .withHint("To let it in, list it in freshet.cors.origins."));
        }
        // Only a process that authenticates sends this. To ignore it would make each of its readers an admin.
        if (!role.isPublic()
                && headers.containsHeader(HttpHeaders.AUTHORIZATION)
                && !RouteRules.needsNoToken(exchange.getRequest())
                && !RouteRules.isMetrics(exchange.getRequest())) {
            return Mono.error(new FreshetException(
                            ErrorCode.FORBIDDEN,
                            "the " + role + " service was sent a token, but has no authentication configured")
                    .withHint("Give every service the same authentication settings."));
        }
        Caller.ANONYMOUS.attachTo(exchange.getRequest());
        return chain.filter(exchange);
    }

    private static boolean allLoopback(List<String> values, Pattern form) {
        for (String value : values) {
            Matcher matcher = form.matcher(value);
            if (!matcher.matches() || !Loopback.isHost(matcher.group(1))) {
                return false;
            }
        }
        return true;
    }
}
