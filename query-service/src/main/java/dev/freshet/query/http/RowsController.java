package dev.freshet.query.http;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.rows.PageRequest;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.problem.ProblemResponse;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** {@code GET /v1/relations/{name}/rows}. */
@RestController
@ProblemResponse
final class RowsController {
    private final Reads reads;
    private final CursorHolds cursors;

    RowsController(Reads reads, CursorHolds cursors) {
        this.cursors = cursors;
        this.reads = reads;
    }

    @ReadRowsOperation
    @GetMapping(path = "/v1/relations/{name}/rows", produces = MediaType.APPLICATION_JSON_VALUE)
    Mono<Void> rows(@PathVariable("name") String name, ServerHttpRequest request, ServerHttpResponse response) {
        RowsParameters parameters = new RowsParameters(request.getQueryParams());
        PageRequest page = parameters.page(name);
        ValueFormat format = parameters.valueFormat();
        return reads.read(
                        page::question,
                        page.options(parameters.options()),
                        answer -> JsonBody.page(answer, format, page.limit(), page.next(answer.time())),
                        (body, relationIds, time) ->
                                cursors.afterPage(relationIds, time, page.isFirst(), !body.hasNext()))
                .onErrorMap(FreshetException.class, RowsController::withoutPosition)
                .flatMap(body -> body.send(response));
    }

    /** A position would point into SQL that the client never saw. */
    static FreshetException withoutPosition(FreshetException failure) {
        return failure.position() == null ? failure : new FreshetException(failure.code(), failure.detail());
    }
}
