package dev.freshet.query.http;

import java.util.List;
import java.util.Objects;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.observation.ServerRequestObservationContext;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebHandler;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Takes a request for rows straight to its controller, after the filters. For a path with a variable, Spring would try
 * every route in turn, which costs more than a lookup. A request that it might refuse is left to it.
 */
final class RowsMapping implements HandlerMapping, Ordered {
    private static final PathPattern PATH = PathPatternParser.defaultInstance.parse(RowsController.PATH);

    private final RowsController rows;

    RowsMapping(RowsController rows) {
        this.rows = rows;
    }

    @Override
    public Mono<Object> getHandler(ServerWebExchange exchange) {
        ServerHttpRequest request = exchange.getRequest();
        PathPattern.PathMatchInfo match = PATH.matchAndExtract(request.getPath().pathWithinApplication());
        if (match == null || !request.getMethod().equals(HttpMethod.GET) || !takesJson(request.getHeaders())) {
            return Mono.empty();
        }
        ServerRequestObservationContext.findCurrent(exchange.getAttributes())
                .ifPresent(observed -> observed.setPathPattern(RowsController.PATH));
        String name = Objects.requireNonNull(match.getUriVariables().get("name"));
        return Mono.just((WebHandler) same -> rows.answer(name, MediaType.APPLICATION_JSON, same));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static boolean takesJson(HttpHeaders headers) {
        List<String> accepted = headers.getOrEmpty(HttpHeaders.ACCEPT);
        return accepted.isEmpty()
                || accepted.equals(List.of(MediaType.ALL_VALUE))
                || accepted.equals(List.of(MediaType.APPLICATION_JSON_VALUE));
    }
}
