package dev.freshet.query.http;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.Times;
import dev.freshet.query.feed.FeedRequest;
import dev.freshet.query.feed.Feeds;
import dev.freshet.query.feed.Framing;
import dev.freshet.query.feed.Outlet;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.limits.Quota;
import dev.freshet.service.problem.ProblemResponse;
import java.util.List;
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
final class ChangesController {
    static final String LAST_EVENT_ID = "Last-Event-ID";
    private static final List<MediaType> TYPES = List.of(MediaType.APPLICATION_NDJSON, MediaType.TEXT_EVENT_STREAM);

    private final Feeds feeds;
    private final Quota places;

    ChangesController(Feeds feeds, Limits limits) {
        this.places = new Quota(
                limits.openFeeds(),
                limits.openFeeds() + " feeds are already open",
                "Try again shortly. The limit is the setting freshet.limits.feeds, or less under a small heap.");
        this.feeds = feeds;
    }

    @FollowChangesOperation
    @GetMapping(
            path = "/v1/relations/{name}/changes",
            produces = {MediaType.APPLICATION_NDJSON_VALUE, MediaType.TEXT_EVENT_STREAM_VALUE})
    Mono<Void> changes(@PathVariable("name") String name, ServerHttpRequest request, ServerHttpResponse response) {
        boolean events = Accept.best(request.getHeaders(), TYPES).equals(MediaType.TEXT_EVENT_STREAM);
        String lastEventId = request.getHeaders().getFirst(LAST_EVENT_ID);
        Long lastEvent = lastEventId == null || lastEventId.isEmpty() ? null : Times.parse(LAST_EVENT_ID, lastEventId);
        FeedRequest feed = new RowsParameters(request).feed(name, events ? Framing.EVENTS : Framing.NDJSON, lastEvent);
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
        return places.admit(feeds.serve(feed, accept))
                .onErrorMap(FreshetException.class, RowsController::withoutPosition);
    }
}
