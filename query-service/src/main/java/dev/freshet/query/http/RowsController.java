package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.rows.PageRequest;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.problem.ProblemResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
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
@Tag(name = "relations")
final class RowsController {
    private final Reads reads;
    private final CursorHolds cursors;

    RowsController(Reads reads, CursorHolds cursors) {
        this.cursors = cursors;
        this.reads = reads;
    }

    @Operation(
            operationId = "readRows",
            summary = "Read a page of a relation's rows",
            description =
                    "Any other parameter filters the column of its name, as in total=gte.10, with eq, neq, lt, lte, gt,"
                            + " gte, like, ilike, in or is, and not. before any of them. Write where.limit for a column named limit.")
    @SelectionParameters
    @Parameter(
            in = QUERY,
            name = "order",
            description = "As in total.desc.nullslast,id. The default is the key.",
            schema = @Schema(type = "string"))
    @Parameter(
            in = QUERY,
            name = "limit",
            description = "From 1 to 100000. The default is 1000.",
            schema = @Schema(type = "integer"))
    @Parameter(
            in = QUERY,
            name = "cursor",
            description = "The next of the page before. Its time is held for a minute.",
            schema = @Schema(type = "string"))
    @Parameter(in = QUERY, name = "asOf", description = ReadFields.AS_OF, schema = @Schema(type = "string"))
    @Parameter(in = QUERY, name = "timeoutSeconds", description = ReadFields.TIMEOUT, schema = @Schema(type = "number"))
    @ApiResponse(
            responseCode = "200",
            description = "The page",
            content = @Content(schema = @Schema(implementation = RowsPage.class)))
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
