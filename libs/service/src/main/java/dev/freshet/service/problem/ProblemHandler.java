package dev.freshet.service.problem;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.MethodNotAllowedException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import tools.jackson.databind.json.JsonMapper;

/** Answers every failed request, on any route, with a {@link Problem}. */
public final class ProblemHandler implements WebExceptionHandler, Ordered {
    private final JsonMapper json;
    private final Meters.Scope counts;

    public ProblemHandler(JsonMapper json, Meters meters) {
        this.json = json;
        counts = meters.open();
        for (ErrorCode code : ErrorCode.values()) {
            counts.declare(Metric.HTTP_PROBLEMS.of(code.wireName()));
        }
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted() || failure instanceof AbortedException) {
            // The server then breaks the connection, so that a partial answer does not pass for a whole one.
            return Mono.error(failure);
        }
        FreshetException explained = Failures.explain(failure);
        counts.add(Metric.HTTP_PROBLEMS.of(explained.code().wireName()), 1);
        Problem problem = Problem.of(explained);
        HttpHeaders headers = response.getHeaders();
        headers.clear();
        headers.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (failure instanceof MethodNotAllowedException wrongMethod) {
            headers.addAll(wrongMethod.getHeaders());
        }
        if (problem.status() == HttpStatus.TOO_MANY_REQUESTS.value()
                || problem.code().equals(ErrorCode.SERVICE_UNAVAILABLE.wireName())) {
            // The shortest wait that the header can give. A rate's allowance has grown again by then.
            headers.set(HttpHeaders.RETRY_AFTER, "1");
        }
        response.setStatusCode(HttpStatusCode.valueOf(problem.status()));
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(json.writeValueAsBytes(problem))));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
