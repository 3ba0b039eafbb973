package dev.freshet.service.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Loopback;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Refuses requests that a foreign web page makes through the user's browser. Listening on loopback does not keep those
 * out, but they give themselves away: by their {@code Origin}, or by their {@code Host} if the page has pointed its own
 * name at 127.0.0.1.
 */
public final class LocalClientFilter implements WebFilter, Ordered {
    private static final String HOST_AND_PORT = "(\\[[0-9a-fA-F:.]+]|[0-9a-zA-Z.]+)(?::\\d{1,5})?";
    private static final Pattern HOST = Pattern.compile(HOST_AND_PORT);
    private static final Pattern ORIGIN = Pattern.compile("https?://" + HOST_AND_PORT);

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        HttpHeaders headers = exchange.getRequest().getHeaders();
        if (!allLoopback(headers.getOrEmpty(HttpHeaders.HOST), HOST)) {
            return Mono.error(new FreshetException(ErrorCode.FORBIDDEN, "the Host header is not a loopback address")
                    .withHint("Connect to 127.0.0.1 or localhost."));
        }
        if (!allLoopback(headers.getOrEmpty(HttpHeaders.ORIGIN), ORIGIN)) {
            return Mono.error(new FreshetException(
                    ErrorCode.FORBIDDEN, "the Origin header names a site that is not on this machine"));
        }
        return chain.filter(exchange);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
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
