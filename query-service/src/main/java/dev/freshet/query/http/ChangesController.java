package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.HEADER;
import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.Times;
import dev.freshet.query.feed.FeedRequest;
import dev.freshet.query.feed.Feeds;
import dev.freshet.query.feed.Framing;
import dev.freshet.query.feed.Outlet;
import dev.freshet.service.problem.ProblemResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** {@code GET /v1/relations/{name}/changes}. */
@RestController
@ProblemResponse
@Tag(name = "relations")
final class ChangesController {
    private static final String LAST_EVENT_ID = "Last-Event-ID";

    private final Feeds feeds;

    ChangesController(Feeds feeds) {
        this.feeds = feeds;
    }

    @Operation(
            operationId = "followChanges",
            summary = "Stream a relation's rows, and then its changes",
            description =
                    "Each line is of the type columns, change, progress or error. Any other parameter is a filter, as for rows.")
    @SelectionParameters
    @Parameter(
            in = QUERY,
            name = "asOf",
            description = "Start with the rows at this time. The default is now.",
            schema = @Schema(type = "string"))
    @Parameter(
            in = QUERY,
            name = "after",
            description = "Send only the changes after this time, as of a progress line.",
            schema = @Schema(type = "string"))
    @Parameter(in = QUERY, name = "until", description = "End after this time.", schema = @Schema(type = "string"))
    @Parameter(
            in = QUERY,
            name = "timeoutSeconds",
            description = "How long to wait for the start. The default is 30.",
            schema = @Schema(type = "number"))
    @Parameter(
            in = HEADER,
            name = LAST_EVENT_ID,
            description = "As after, and in place of after and asOf.",
            schema = @Schema(type = "string"))
    @ApiResponse(
            responseCode = "200",
            description = "The feed",
            content = {
                @Content(mediaType = MediaType.APPLICATION_NDJSON_VALUE, schema = @Schema(type = "string")),
                @Content(mediaType = MediaType.TEXT_EVENT_STREAM_VALUE, schema = @Schema(type = "string"))
            })
    @GetMapping(
            path = "/v1/relations/{name}/changes",
            produces = {MediaType.APPLICATION_NDJSON_VALUE, MediaType.TEXT_EVENT_STREAM_VALUE})
    Mono<Void> changes(@PathVariable("name") String name, ServerHttpRequest request, ServerHttpResponse response) {
        boolean events = wantsEvents(request.getHeaders());
        String lastEventId = request.getHeaders().getFirst(LAST_EVENT_ID);
        Long lastEvent = lastEventId == null || lastEventId.isEmpty() ? null : Times.parse(LAST_EVENT_ID, lastEventId);
        FeedRequest feed = new RowsParameters(request.getQueryParams())
                .feed(name, events ? Framing.EVENTS : Framing.NDJSON, lastEvent);
        if (events && lastEvent != null && lastEvent >= feed.until()) {
            // An EventSource connects again whenever its stream ends, until it gets this.
            response.setStatusCode(HttpStatus.NO_CONTENT);
            return response.setComplete();
        }
        Mono<Outlet> accept = Mono.defer(() -> {
            HttpHeaders headers = response.getHeaders();
            headers.setContentType(events ? MediaType.TEXT_EVENT_STREAM : MediaType.APPLICATION_NDJSON);
            headers.setCacheControl("no-store");
            headers.set("X-Accel-Buffering", "no");
            return request.getMethod().equals(HttpMethod.HEAD) ? Mono.empty() : ChannelOutlet.open(response);
        });
        return feeds.serve(feed, accept).onErrorMap(FreshetException.class, RowsController::withoutPosition);
    }

    private static boolean wantsEvents(HttpHeaders headers) {
        return quality(headers, MediaType.TEXT_EVENT_STREAM) > quality(headers, MediaType.APPLICATION_NDJSON);
    }

    /** How much the client wants a type. To name it counts for a little more than a wildcard. */
    private static double quality(HttpHeaders headers, MediaType type) {
        return headers.getAccept().stream()
                .filter(accepted -> accepted.includes(type))
                .mapToDouble(accepted -> accepted.getQualityValue() * (accepted.isConcrete() ? 1 : 0.999))
                .max()
                .orElse(0);
    }
}
