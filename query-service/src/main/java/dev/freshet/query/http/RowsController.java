package dev.freshet.query.http;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.rows.PageRequest;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.query.stream.ArrowEncoding;
import dev.freshet.query.stream.NdjsonEncoding;
import dev.freshet.service.problem.ProblemResponse;
import dev.freshet.service.run.Shutdown;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** {@code GET /v1/relations/{name}/rows}. */
@RestController
@ProblemResponse
final class RowsController {
    static final String PATH = "/v1/relations/{name}/rows";

    private final Reads reads;
    private final CursorHolds cursors;
    private final Results results;
    private final Shutdown shutdown;

    RowsController(Reads reads, CursorHolds cursors, Results results, Shutdown shutdown) {
        this.results = results;
        this.shutdown = shutdown;
        this.cursors = cursors;
        this.reads = reads;
    }

    @ReadRowsOperation
    @GetMapping(
            path = PATH,
            produces = {MediaType.APPLICATION_JSON_VALUE, MediaType.APPLICATION_NDJSON_VALUE, Accept.ARROW_VALUE})
    Mono<Void> rows(@PathVariable("name") String name, ServerWebExchange exchange) {
        return answer(name, Accept.result(exchange.getRequest().getHeaders()), exchange);
    }

    Mono<Void> answer(String name, MediaType type, ServerWebExchange exchange) {
        RowsParameters parameters = new RowsParameters(exchange.getRequest());
        return results.admit(() -> type.equals(MediaType.APPLICATION_JSON)
                        ? page(name, parameters, exchange)
                        : stream(name, parameters, type, exchange))
                .onErrorMap(FreshetException.class, RowsController::withoutPosition);
    }

    private Mono<Void> page(String name, RowsParameters parameters, ServerWebExchange exchange) {
        PageRequest page = parameters.page(name);
        ValueFormat format = parameters.valueFormat();
        return results.whole(
                exchange,
                bodies -> shutdown.limit(reads.read(
                        page::question,
                        page.options(parameters.options()),
                        answer -> bodies.get().page(answer, format, page.limit(), page::next),
                        (body, relationIds, time) ->
                                cursors.afterPage(relationIds, time, page.isFirst(), !body.hasNext()))));
    }

    private Mono<Void> stream(String name, RowsParameters parameters, MediaType type, ServerWebExchange exchange) {
        ValueFormat format = parameters.valueFormat();
        return results.stream(
                exchange,
                type,
                parameters.export(name)::question,
                parameters.options(),
                answer -> type.equals(Accept.ARROW)
                        ? new ArrowEncoding(answer, format)
                        : NdjsonEncoding.objects(answer, format));
    }

    /** A position would point into SQL that the client never saw. */
    static FreshetException withoutPosition(FreshetException failure) {
        return failure.position() == null ? failure : new FreshetException(failure.code(), failure.detail());
    }
}
