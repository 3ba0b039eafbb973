package dev.freshet.gateway;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.security.Caller;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Lets each client make so many requests to {@code /v1/} in a second, all at once if it likes. */
final class RateLimit implements WebFilter {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final PathPattern API = PathPatternParser.defaultInstance.parse("/v1/**");
    private static final int MOST_CLIENTS = 10_000;

    private final int rate;
    private final LoadingCache<String, Bucket> buckets;

    /** @param rate 0 for no limit */
    RateLimit(int rate, TimeMeter clock) {
        this.rate = rate;
        buckets = Caffeine.newBuilder()
                .maximumSize(MOST_CLIENTS)
                .build(client -> Bucket.builder()
                        .addLimit(limit -> limit.capacity(rate).refillGreedy(rate, SECOND))
                        .withCustomTimePrecision(clock)
                        .build());
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (rate == 0
                || !API.matches(request.getPath())
                || buckets.get(client(request)).tryConsume(1)) {
            return chain.filter(exchange);
        }
        return Mono.error(new FreshetException(
                        ErrorCode.TOO_BUSY, "this client has made more than " + rate + " requests in a second")
                .withHint("The limit is the setting freshet.limits.rate."));
    }

    /** A token's holder, or without one an address. Forwarding headers do not count, since a client can write them. */
    private static String client(ServerHttpRequest request) {
        Caller caller = Caller.of(request);
        InetSocketAddress remote = request.getRemoteAddress();
        return caller.name().equals(Caller.ANONYMOUS.name()) && remote != null
                ? "address " + remote.getHostString()
                : "holder " + caller.name();
    }
}
